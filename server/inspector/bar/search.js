// Finding agents anywhere in the world by id, archetype or state. The map dims those that do not match.

import { get } from '../api/client.js';
import { poll, UNTIL_WOKEN } from '../api/poll.js';
import { showAgent } from '../map/map.js';
import { state, update } from '../model/store.js';
import { byId, fieldById, h, onClick, render } from '../ui/dom.js';
import { note, stateLabel } from '../ui/widgets.js';

/** @import { Listed } from '../api/types.js' */

const MAX_RESULTS = 50;
const REFRESH_MS = 1000;

/** The agents, and the text for which they were found. */
let found = { text: '', agents: /** @type {Listed[]} */ ([]) };
let cursor = 0;
/** Enter was pressed before the results had come. */
let isChoiceWaiting = false;

/**
 * @param {Listed} agent
 * @param {number} index
 */
function resultRow({ id, archetype, state: doing }, index) {
    const attributes = { 'data-result': id, role: 'option', 'aria-selected': String(index === cursor), tabindex: -1 };
    return h('button', attributes, h('span', {}, archetype, h('span.quiet', {}, ` #${id}`)), stateLabel(doing));
}

function showResults() {
    const { text, agents } = found;
    byId('results').hidden = !state.search || !text || document.activeElement !== byId('search');
    render(
        byId('results'),
        agents.slice(0, MAX_RESULTS).map(resultRow),
        agents.length === 0 && note('No NPC has that id, archetype or state.'),
        agents.length > MAX_RESULTS && note(`These are the first ${MAX_RESULTS}.`),
    );
}

/** @param {string} text */
export function search(text) {
    fieldById('search').value = text;
    cursor = 0;
    isChoiceWaiting = false;
    update({ search: text.trim().replace(/^#/, '') });
    showResults();
}

/** @param {number | undefined} id */
function choose(id) {
    if (id !== undefined) {
        search('');
        byId('search').blur();
        showAgent(id);
    }
}

async function refreshResults() {
    const text = state.search;
    if (!text) {
        found = { text, agents: [] };
        return UNTIL_WOKEN;
    }
    /** @type {{agents: Listed[]}} */
    const { agents } = await get('agents', { search: text, limit: MAX_RESULTS + 1 });
    const isExact = (/** @type {Listed} */ { id, archetype }) => Number(archetype === text || String(id) === text);
    found = { text, agents: agents.sort((a, b) => isExact(b) - isExact(a)) };
    showResults();
    if (isChoiceWaiting && text === state.search) {
        isChoiceWaiting = false;
        choose(agents[0]?.id);
    }
    return REFRESH_MS;
}

/** @param {KeyboardEvent} event */
function pressKey(event) {
    if (event.key === 'ArrowDown' || event.key === 'ArrowUp') {
        event.preventDefault();
        const last = Math.min(found.agents.length, MAX_RESULTS) - 1;
        cursor = Math.max(Math.min(cursor + (event.key === 'ArrowDown' ? 1 : -1), last), 0);
        showResults();
        byId('results').children[cursor]?.scrollIntoView({ block: 'nearest' });
    } else if (event.key === 'Enter') {
        isChoiceWaiting = found.text !== state.search;
        choose(isChoiceWaiting ? undefined : found.agents[cursor]?.id);
    } else if (event.key === 'Escape') {
        search('');
        byId('search').blur();
    }
}

export function startSearch() {
    const field = fieldById('search');
    poll(refreshResults, ['search']);
    field.addEventListener('input', () => search(field.value));
    field.addEventListener('keydown', pressKey);
    field.addEventListener('focus', showResults);
    field.addEventListener('blur', showResults);
    // The field keeps the focus, or the list would close before the click had ended.
    byId('results').addEventListener('mousedown', (event) => event.preventDefault());
    onClick('result', (id) => choose(Number(id)));
    onClick('search', (text) => {
        search(text === state.search ? '' : text);
        field.focus();
    });
}
