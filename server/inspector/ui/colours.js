// The colours that scripts use. The rest are in style/base.css.

import { state } from '../model/store.js';

export const COLOURS = {
    solid: '#0b0e14',
    wall: '#66758f',
    below: '#151b26',
    mesh: '#7fb2ff40',
    text: '#e6ebf4',
    quiet: '#93a0b6',
    accent: '#6cb6ff',
    good: '#5fd49a',
    warning: '#ffc857',
    bad: '#ff6b6b',
    player: '#ffffff',
    dead: '#6b7486',
    route: '#8f9cf5',
    link: '#d58cf5',
    door: '#d9a066',
    usable: '#56d8d0',
};

/** For an agent's first meter, its second, and any others. */
export const METER_COLOURS = [COLOURS.warning, COLOURS.bad, COLOURS.link, COLOURS.usable];

/** @type {Record<string, string>} */
export const FATE_COLOURS = {
    won: COLOURS.player,
    open: COLOURS.good,
    reserved: COLOURS.link,
    unreachable: COLOURS.dead,
    failed: COLOURS.bad,
};

/** The calm ones are first, as the states that are met first are those of a world at rest. */
const STATE_PALETTE = [
    '#6cb6ff', '#5fd49a', '#e8d9b0', '#c79bff', '#3fd0e0', '#c3e05a', '#f59bd0', '#4f7ff0', '#2fa572', '#c9925a',
    '#b9c4d8', '#8a63e8', '#ffd84d', '#1f9fb0', '#ff9a4d', '#e356d8', '#8fa33a', '#ff5d73', '#b5f5e0', '#b0607a',
];
const STORAGE_KEY = 'npcd.colours';

/**
 * A world may have far more states than there are colours that can be told apart, but few of them are common. So each
 * gets its colour when it is first shown, and the browser remembers it.
 * @type {Map<string, string>}
 */
const stateColours = new Map(JSON.parse(localStorage.getItem(STORAGE_KEY) ?? '[]'));

function leastUsedColour() {
    const used = state.level.states.map((name) => stateColours.get(name));
    const counts = STATE_PALETTE.map((colour) => used.filter((each) => each === colour).length);
    return STATE_PALETTE[counts.indexOf(Math.min(...counts))];
}

/** @param {string} name */
export function stateColour(name) {
    let colour = stateColours.get(name);
    if (!colour) {
        colour = leastUsedColour();
        stateColours.set(name, colour);
        localStorage.setItem(STORAGE_KEY, JSON.stringify([...stateColours]));
    }
    return colour;
}
