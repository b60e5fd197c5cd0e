"""A pytest plugin that lists what nbval lets pass: `raises-exception` allows any error."""


def pytest_sessionfinish(session):
    for cell in session.items:
        for output in cell.test_outputs or []:
            if output.output_type == "error":
                print(f"\nlet through: {output.ename}")
            elif output.get("name") == "stderr":
                print(f"\nlet through: {output.text!r}")
