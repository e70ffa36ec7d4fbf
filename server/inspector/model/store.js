// What the page knows and what its user has chosen. Every part reads `state`, and changes it only through `update`.

/** @import * as Api from '../api/types.js' */

/** @type {Api.Level} */
const NO_LEVEL = {
    edition: '',
    world: '',
    tick_rate: 30,
    bounds: { min: [0, 0, 0], max: [0, 0, 0] },
    agent_radius: 0,
    storeys: [],
    squares: { origin: [0, 0], size: 1, columns: 0, rows: 0 },
    archetypes: [],
    states: [],
    layers: [],
    places: {
        markers: [],
        spawn_points: [],
        routes: [],
        doors: [],
        links: [],
        areas: [],
        lights: [],
        triggers: [],
        usables: [],
    },
};

export const state = {
    connection: /** @type {'connecting' | 'open' | 'loading' | 'lost' | 'locked'} */ ('connecting'),
    level: NO_LEVEL,
    view: /** @type {Api.View | null} */ (null),
    control: /** @type {Api.Control | null} */ (null),
    status: /** @type {Api.Status | null} */ (null),
    players: /** @type {Api.Player[]} */ ([]),
    report: /** @type {Api.Report | null} */ (null),
    influence: /** @type {Api.Influence | null} */ (null),

    /** The id of the agent in the panel. */
    selected: /** @type {number | null} */ (null),
    /** The latest about it, which is kept when it leaves the world. */
    agent: /** @type {Api.Explanation | null} */ (null),
    brain: /** @type {Api.Task[]} */ ([]),
    isGone: false,
    isFollowing: false,

    tab: 'agent',
    storey: 0,
    search: '',
    overlays: /** @type {Set<string>} */ (new Set()),
    layer: '',
    tool: 'select',
    /** The points that the position or route tool has picked. */
    picked: /** @type {Api.Point[]} */ ([]),

    /** Null unless the user is playing. */
    session: /** @type {string | number | null} */ (null),
    avatar: /** @type {Api.Avatar | null} */ (null),
    gait: 'walk',
};

/** @typedef {keyof typeof state} Key */

/** @type {{keys: Key[], react: () => void}[]} */
const watchers = [];

/**
 * Calls `react` now, and after each update that changes one of the keys.
 * @param {Key[]} keys
 * @param {() => void} react
 */
export function watch(keys, react) {
    watchers.push({ keys, react });
    react();
}

/** @param {Partial<typeof state>} changes */
export function update(changes) {
    const changed = /** @type {Key[]} */ (Object.keys(changes)).filter((key) => changes[key] !== state[key]);
    Object.assign(state, changes);
    for (const { keys, react } of watchers) {
        if (keys.some((key) => changed.includes(key))) {
            react();
        }
    }
}

export function isLive() {
    return state.control !== null && state.control.replay === null;
}

export function isPlaying() {
    return state.session !== null;
}

/** @param {number | null} id */
export function select(id) {
    if (id !== state.selected) {
        update({ selected: id, agent: null, brain: [], isGone: false, isFollowing: false });
    }
}

/**
 * The name of the player whose avatar this is, or null.
 * @param {number} id
 */
export function playerName(id) {
    if (id === state.avatar?.avatar) {
        return 'You';
    }
    return state.players.find((player) => player.avatar === id)?.player ?? null;
}
