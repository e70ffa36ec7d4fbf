// What the agent panel shows while nobody is selected: how to begin, and the cast.

import { get } from '../api/client.js';
import { showAgent } from '../map/map.js';
import { showRefusal } from '../model/commands.js';
import { isLive, isPlaying, state, watch } from '../model/store.js';
import { byId, h, onClick, render } from '../ui/dom.js';
import { toast } from '../ui/toast.js';

/** @import { Archetype, Listed } from '../api/types.js' */

/** A search also finds archetypes and states whose names only contain the one that is wanted. */
const SEARCH_LIMIT = 1000;

/** @param {string} name */
async function showOneOf(name) {
    /** @type {{agents: Listed[]} | null} */
    const answer = await get('agents', { search: name, limit: SEARCH_LIMIT }).catch(showRefusal);
    const found = answer?.agents.find(({ archetype }) => archetype === name);
    if (found) {
        showAgent(found.id);
    } else if (answer) {
        toast(`There is no ${name} in the world now.`, 'bad');
    }
}

/**
 * @param {string} title
 * @param {Archetype[]} archetypes
 */
function troupe(title, archetypes) {
    const buttons = archetypes.map(({ name }) => h('button.chip', { 'data-archetype': name }, name));
    return buttons.length > 0 && [h('h3', {}, title), h('div.chips', {}, buttons)];
}

function showCast() {
    const npcs = state.level.archetypes.slice(1);
    const enemies = npcs.filter(({ is_enemy }) => is_enemy);
    const others = npcs.filter(({ is_enemy }) => !is_enemy);
    render(byId('cast'), troupe('Enemies of players', enemies), troupe(enemies.length > 0 ? 'Others' : 'Cast', others));
}

export function startWelcome() {
    watch(['level'], showCast);
    watch(['selected', 'control', 'session'], () => {
        byId('welcome').hidden = state.selected !== null;
        byId('invitation').hidden = !isLive() || isPlaying();
    });
    onClick('archetype', showOneOf);
}
