// What every page does: it is fresh after Back, its menus close, and a scroll moves no slider.

addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

/** @param {EventTarget | null} target closes every open menu but the one that it is a control of */
function closeMenus(target) {
  for (const menu of document.querySelectorAll("details:is(.menu, .run-picker)[open]")) {
    if (target instanceof Element && menu.contains(target) && !target.closest("a")) continue;
    if (menu.contains(document.activeElement)) menu.querySelector("summary")?.focus();
    menu.removeAttribute("open");
  }
}
document.addEventListener("click", ({ target }) => closeMenus(target));
document.addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus(null));

const SLIDE = 8; // CSS pixels that a finger moves sideways before it drags a slider

/** @type {{slider: HTMLInputElement, value: string, x: number, scrolled: boolean} | null} a touch that is not yet known to be meant for it */
let held = null;

function release() {
  const slider = held?.slider;
  held = null;
  slider?.dispatchEvent(new Event("input", { bubbles: true }));
}

addEventListener("pointerdown", ({ target, pointerType, x }) => {
  const isSlider = pointerType === "touch" && target instanceof HTMLInputElement && target.type === "range" && !target.disabled;
  held = isSlider ? { slider: target, value: target.value, x, scrolled: false } : null;
}, true);
addEventListener("keydown", () => (held = null), true);
addEventListener("pointermove", ({ x }) => held && !held.scrolled && Math.abs(x - held.x) > SLIDE && release(), true);
addEventListener("pointerup", () => held && !held.scrolled && release(), true);
addEventListener("pointercancel", () => held && Object.assign(held, { scrolled: true }).slider.dispatchEvent(new Event("change")), true);
for (const type of ["input", "change"]) {
  addEventListener(type, (event) => {
    if (event.target !== held?.slider) return;
    event.stopPropagation();
    if (held.scrolled) held.slider.value = held.value;
  }, true);
}
