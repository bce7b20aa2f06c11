// The second click of a double click sends no form, not even on the page that the first one opened.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("form[method=post] button")) event.preventDefault();
});

// On a phone the menu is one row, which scrolls.
const current = document.querySelector(".side nav [aria-current]");
if (current) current.parentElement.scrollLeft = current.offsetLeft - innerWidth / 3;

// The time slider. Without this script, the box beside it does the same job.
const slider = document.querySelector(".slider input[type=range]");

if (slider) {
  const position = slider.form.elements.as_of;
  const show = () => slider.form.requestSubmit();
  let isDragged = false;

  // One question at a time, until the answer is for where the slider now stands.
  let isAsking = false;
  const showTime = async () => {
    if (isAsking) return;
    isAsking = true;
    const asked = slider.value;
    const answer = await fetch(`${slider.form.dataset.moment}?as_of=${asked}`).catch(() => null);
    if (answer?.ok) slider.form.querySelector(".when").textContent = await answer.text();
    isAsking = false;
    if (asked !== slider.value) showTime();
  };

  slider.addEventListener("input", () => {
    position.value = slider.value;
    showTime();
  });
  position.addEventListener("input", () => (slider.value = position.value));
  // The far end is now, and now moves on.
  slider.form.addEventListener("formdata", ({ formData }) => {
    if (position.value === position.max) formData.delete("as_of");
  });
  // Arrow keys only move it, or each press would load a page.
  slider.addEventListener("pointerdown", () => (isDragged = true));
  slider.addEventListener("change", () => isDragged && show());
  slider.addEventListener("keydown", (event) => {
    isDragged = false;
    if (event.key === "Enter") show();
  });
}

// In the map's picture, the box under the pointer or in focus lights up its own arrows.
const picture = document.querySelector(".picture");

for (const type of ["pointerover", "focusin"]) {
  picture?.parentElement.addEventListener(type, ({ target }) => {
    const stop = target.closest(".node")?.dataset.stop;
    for (const edge of picture.querySelectorAll(".edge")) {
      edge.classList.toggle("lit", edge.dataset.ends.split(" ").includes(stop));
    }
  });
}
