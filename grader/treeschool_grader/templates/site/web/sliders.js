// A slider over figures that were drawn when the site was made.

export function setUpSliders() {
  for (const slider of document.querySelectorAll(".slider")) {
    const input = slider.querySelector("input");
    const frames = [...slider.querySelectorAll(".frame")];
    const show = () => {
      const { label } = frames[input.value].dataset;
      frames.forEach((frame, n) => (frame.hidden = n !== Number(input.value)));
      input.setAttribute("aria-valuetext", label);
      slider.querySelector(".value").textContent = label;
    };
    // The other figures are fetched only for a reader who uses the slider.
    const fetchAll = () => slider.querySelectorAll("img").forEach((image) => (image.loading = "eager"));
    input.addEventListener("focus", fetchAll);
    input.addEventListener("input", () => (fetchAll(), show()));
    show();
  }
}
