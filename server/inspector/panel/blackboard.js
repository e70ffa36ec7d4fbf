// An agent's keys, with its squad's and the world's. A click on a value edits it.

import { command } from '../model/commands.js';
import { isLive, state, watch } from '../model/store.js';
import { fieldById, h, onClick } from '../ui/dom.js';
import { pointText, rounded } from '../ui/format.js';
import { section } from '../ui/widgets.js';

/** @import { Explanation, Value } from '../api/types.js' */

/**
 * The key that is being edited, and its value as it was when that began.
 * @type {{name: string, text: string} | null}
 */
let editing = null;

/** @param {Value} value */
function valueText(value) {
    if (Array.isArray(value)) {
        return pointText(value);
    }
    if (value === null || value === '') {
        return '—';
    }
    return typeof value === 'number' ? rounded(value) : String(value);
}

/**
 * @param {string} scope
 * @param {string} name
 * @param {Value} value
 */
function keyRow(scope, name, value) {
    const editable = { 'data-edit-key': name, disabled: !isLive() || state.isGone, title: isLive() && 'Edit' };
    const cell =
        editing?.name === name
            ? h('input', { id: 'key-value', value: editing.text, 'aria-label': name, autocomplete: 'off' })
            : h(`button.value.${value ? '' : 'quiet'}`, editable, valueText(value));
    return h('tr', {}, h('th', {}, name, scope !== 'agent' && h('span.type', {}, scope)), h('td', {}, cell));
}

/** @param {Explanation} agent */
export function blackboardSection({ blackboard }) {
    const rows = Object.entries(blackboard).flatMap(([scope, keys]) =>
        Object.entries(keys).map(([name, value]) => keyRow(scope, name, value)),
    );
    return rows.length > 0 && section('blackboard', 'Blackboard', h('table.blackboard', {}, h('tbody', {}, rows)));
}

/** @param {string} name */
function beginEditing(name) {
    const board = Object.values(state.agent?.blackboard ?? {}).find((keys) => name in keys);
    editing = { name, text: String(board?.[name] ?? '') };
}

/** @param {string} key That which was pressed. */
async function endEditing(key) {
    const value = fieldById('key-value').value;
    const isRefused = key === 'Enter' && !(await command('key', { id: state.selected, name: editing?.name, value }));
    if (!isRefused) {
        editing = null;
    }
}

/** @param {() => void} redraw */
export function startBlackboard(redraw) {
    onClick('edit-key', (name) => {
        beginEditing(name);
        redraw();
        fieldById('key-value').focus();
        fieldById('key-value').select();
    });
    document.addEventListener('keydown', ({ target, key }) => {
        if (target === fieldById('key-value') && (key === 'Enter' || key === 'Escape')) {
            endEditing(key).then(redraw);
        }
    });
    watch(['selected'], () => {
        editing = null;
    });
}
