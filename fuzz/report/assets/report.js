// What the report adds where scripts run: filters, copying, and scrolling to the marked lines.
"use strict";

function setUpFilters(form) {
  const rows = [...document.querySelectorAll("#list > li")];
  const texts = rows.map((row) => row.textContent.toLowerCase());
  const selects = [...form.querySelectorAll("select")];
  const fields = [form.elements.q, ...selects];

  function apply() {
    const words = form.elements.q.value.toLowerCase().split(/\s+/);
    const chosen = selects.filter((select) => select.value);
    rows.forEach((row, index) => {
      row.hidden = !(
        words.every((word) => texts[index].includes(word)) &&
        chosen.every((select) => row.dataset[select.name].split(" ").includes(select.value))
      );
    });
    const shown = rows.filter((row) => !row.hidden).length;
    form.querySelector("output").textContent = `${shown} of ${rows.length}`;
    document.getElementById("list").hidden = shown === 0;
    document.getElementById("none").hidden = shown > 0;
  }

  // The filters live in the address, so that Back and a shared link keep them.
  function applyAndRemember() {
    apply();
    const query = new URLSearchParams(
      fields.filter((field) => field.value).map((field) => [field.name, field.value]),
    );
    history.replaceState(null, "", `#${query.toString() || "findings"}`);
  }

  function recall() {
    if (location.hash.includes("=")) {
      const query = new URLSearchParams(location.hash.slice(1));
      for (const field of fields) field.value = query.get(field.name) ?? "";
    }
    apply();
  }

  form.addEventListener("input", applyAndRemember);
  form.addEventListener("reset", () => setTimeout(applyAndRemember));
  form.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("hashchange", recall);
  addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== form.elements.q) {
      event.preventDefault();
      form.elements.q.focus();
    }
  });
  form.hidden = false;
  recall();
}

document.querySelectorAll("#filters").forEach(setUpFilters);

for (const button of document.querySelectorAll("button.copy")) {
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(button.previousElementSibling.textContent);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
}

for (const pane of document.querySelectorAll(".panes pre")) {
  const line = pane.querySelector("mark");
  if (line && line.offsetTop + line.offsetHeight > pane.clientHeight)
    pane.scrollTop = line.offsetTop - pane.clientHeight / 2;
}
