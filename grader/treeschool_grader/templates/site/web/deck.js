// A lecture's slides.

import Reveal from "reveal.js";
import Notes from "reveal.js/plugin/notes";

import { setUpMovingFigures } from "./moving/figures.js";
import { setUpSliders } from "./sliders.js";

addEventListener("DOMContentLoaded", async () => {
  setUpSliders();
  setUpMovingFigures();
  const deck = new Reveal({
    width: 1280,
    height: 720,
    margin: 0.02,
    center: false,
    display: "flex",
    hash: true,
    slideNumber: "c/t",
    transition: "none",
    scrollActivationWidth: null,
    pdfSeparateFragments: false,
    pdfMaxPagesPerSlide: 1,
    plugins: [Notes],
  });
  deck.on("pdf-ready", () => {
    // Every slide now shows, but all except the first would stay hidden from screen readers.
    for (const slide of document.querySelectorAll("section")) slide.removeAttribute("aria-hidden");
    document.documentElement.dataset.deck = "printable";
  });
  // A font is otherwise fetched only when its slide shows, which is too late for a printer.
  const fonts = [...document.fonts].map((font) => font.load());
  await Promise.allSettled([deck.initialize(), ...fonts]);
  document.documentElement.dataset.deck ??= "ready";
  // A slider keeps the arrow keys while it has the focus, so a mouse gives them back.
  document.addEventListener("pointerup", () => document.activeElement?.matches("input") && document.activeElement.blur());
});
