// Building and updating the page's elements. Strings only ever become text nodes, so no name can become markup.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[] | (Leaf | Leaf[])[]} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

const SVG = 'http://www.w3.org/2000/svg';
const SVG_TAGS = ['svg', 'path', 'use'];

/**
 * The content security policy refuses a style as an attribute, but not through the object model.
 * @param {Element} element
 * @param {string} name
 * @param {string} value
 */
function setAttribute(element, name, value) {
    if (name === 'style') {
        /** @type {HTMLElement} */ (element).style.cssText = value;
    } else {
        element.setAttribute(name, value);
    }
}

/** @param {Child[]} children */
function nodesOf(children) {
    return children
        .flat(2)
        .filter((child) => child !== false && child !== null && child !== undefined && child !== '')
        .map((child) => (child instanceof Node ? child : document.createTextNode(String(child))));
}

/**
 * @param {string} selector A tag and any classes, as in `span.chip.lit`.
 * @param {Attributes} [attributes] Those that are false, null or undefined are left out.
 * @param {Child[]} children
 */
export function h(selector, attributes = {}, ...children) {
    const [tag, ...classes] = selector.split('.');
    const element = SVG_TAGS.includes(tag) ? document.createElementNS(SVG, tag) : document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) {
        if (value !== false && value !== null && value !== undefined) {
            setAttribute(element, name, value === true ? '' : String(value));
        }
    }
    element.classList.add(...classes.filter(Boolean));
    element.append(...nodesOf(children));
    return element;
}

/**
 * @param {Element} shown
 * @param {Element} wanted
 */
function patchAttributes(shown, wanted) {
    // Whether a section is open is up to the user.
    const isOurs = (/** @type {string} */ name) => name !== 'open';
    for (const name of shown.getAttributeNames().filter(isOurs)) {
        if (!wanted.hasAttribute(name)) {
            shown.removeAttribute(name);
        }
    }
    for (const { name, value } of wanted.attributes) {
        if (isOurs(name) && shown.getAttribute(name) !== value) {
            setAttribute(shown, name, value);
        }
    }
}

/**
 * @param {ChildNode} shown
 * @param {Node} wanted
 */
function patch(shown, wanted) {
    if (shown instanceof Element && wanted instanceof Element) {
        if (shown.tagName === wanted.tagName && shown.id === wanted.id) {
            patchAttributes(shown, wanted);
            render(shown, [...wanted.childNodes]);
            return;
        }
    }
    if (!shown.isEqualNode(wanted)) {
        shown.replaceWith(wanted);
    }
}

/**
 * Makes these the element's children, keeping those that are alike. So a panel can be described afresh many times a
 * second without losing a click, the focus, a selection or its scroll position.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function render(parent, ...children) {
    const wanted = nodesOf(children);
    const shown = [...parent.childNodes];
    wanted.forEach((node, i) => (i < shown.length ? patch(shown[i], node) : parent.append(node)));
    shown.slice(wanted.length).forEach((node) => node.remove());
}

/** @param {string} id */
export function byId(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * An input or a select.
 * @param {string} id
 */
export function fieldById(id) {
    return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * Handles clicks on whatever has `data-NAME`, now or later.
 * @param {string} name
 * @param {(value: string, event: MouseEvent) => void} handle
 */
export function onClick(name, handle) {
    document.addEventListener('click', (event) => {
        const source = event.target instanceof Element ? event.target.closest(`[data-${name}]`) : null;
        if (source) {
            handle(source.getAttribute(`data-${name}`) ?? '', event);
        }
    });
}

/**
 * Whether a key is meant for a field or for the browser, and not for the page's shortcuts.
 * @param {KeyboardEvent} event
 */
export function isForOthers(event) {
    const fields = 'input:not([type=checkbox], [type=range]), select, textarea';
    const isTyped = event.target instanceof Element && event.target.matches(fields);
    return isTyped || event.ctrlKey || event.metaKey || event.altKey;
}
