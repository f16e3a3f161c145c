// Finding and making elements.

/**
 * Returns the element that a template has promised.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type such as HTMLInputElement
 * @param {ParentNode} [root]
 * @returns {T}
 */
export function find(selector, type, root = document) {
  const found = root.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} at ${selector}`);
  return found;
}

/**
 * Makes an element. Strings among its children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} [properties]
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * Returns the value that templ.JSONScript put in the page.
 * @param {string} id
 * @returns {any}
 */
export function pageData(id) {
  return JSON.parse(find(`#${id}`, HTMLScriptElement).text);
}

/**
 * Returns what to tell a person about something that was thrown.
 * @param {unknown} error
 */
export function explain(error) {
  const text = error instanceof Error ? error.message : String(error);
  return text.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase());
}

/**
 * Says why something failed where it can be seen, or with nothing clears what was said.
 * @param {string} selector of a notice
 * @param {unknown} [error]
 */
export function showError(selector, error) {
  const notice = find(selector, HTMLElement);
  notice.textContent = error ? explain(error) : "";
  if (error) notice.scrollIntoView({ block: "nearest" });
}

/**
 * Lets files be dropped on an area, and gives the zone the class "over" while they hover.
 * @param {HTMLElement} area
 * @param {(files: File[], transfer: DataTransfer) => void} take
 * @param {HTMLElement} [zone]
 */
export function onDrop(area, take, zone = area) {
  area.addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("over");
  });
  area.addEventListener("dragleave", () => zone.classList.remove("over"));
  area.addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    if (event.dataTransfer?.files.length) take([...event.dataTransfer.files], event.dataTransfer);
  });
}

/**
 * Returns a row of radio buttons, whose value can be read and set.
 * @param {ParentNode} root
 * @param {string} name
 */
export function choice(root, name) {
  const radios = [...root.querySelectorAll("input")].filter((input) => input.name === name);
  return {
    radios,
    get value() {
      return radios.find((radio) => radio.checked)?.value ?? "";
    },
    set value(value) {
      for (const radio of radios) if (radio.value === value) radio.checked = true;
    },
  };
}
