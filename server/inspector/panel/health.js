// The server's health: the tick's time by phase, queues, players and bandwidth.

import { state, watch } from '../model/store.js';
import { byId, h, render } from '../ui/dom.js';
import { duration, rounded, whole } from '../ui/format.js';
import { note } from '../ui/widgets.js';
import { chart } from './chart.js';

/** @import { Status } from '../api/types.js' */

/** @typedef {{now: Status, before: Status, seconds: number}} Interval */

const SAMPLES_KEPT = 120;

/** @param {Interval} interval */
function phases({ now, before }) {
    const ticks = now.tick - before.tick;
    const perTick = (/** @type {string} */ name) => Math.max(now.phase_ms[name] - before.phase_ms[name], 0) / ticks;
    return Object.fromEntries(Object.keys(now.phase_ms).map((name) => [name, perTick(name)]));
}

/** @param {Interval} interval */
function queues({ now }) {
    return {
        paths: now.paths.waiting,
        'wary routes': now.influence.routes_waiting,
        tokens: now.tokens.waiting,
        tiles: now.obstacles.tiles_waiting,
    };
}

/** @param {Interval} interval */
function deferred({ now, before, seconds }) {
    return {
        looks: (now.senses.looks_deferred - before.senses.looks_deferred) / seconds,
        thoughts: (now.brains.thoughts_deferred - before.brains.thoughts_deferred) / seconds,
        reviews: (now.squads.reviews_deferred - before.squads.reviews_deferred) / seconds,
    };
}

/** @param {Interval} interval */
function bandwidth({ now, before, seconds }) {
    const bytes = (now.network?.snapshot_bytes ?? 0) - (before.network?.snapshot_bytes ?? 0);
    const linkBytes = (now.link?.bytes_sent ?? 0) - (before.link?.bytes_sent ?? 0);
    return { snapshots: (8 * bytes) / 1000 / seconds, ...(now.link && { link: (8 * linkBytes) / 1000 / seconds }) };
}

/** @param {Interval} interval */
const players = ({ now }) => ({ players: now.players });

/** @param {Interval} interval */
const details = ({ now: { detail } }) => ({ full: detail.full, reduced: detail.reduced, far: detail.far });

const CHARTS = [
    { id: 'phase-chart', title: 'Tick by phase', unit: 'ms', least: 0.01, isStacked: true, read: phases },
    { id: 'queue-chart', title: 'Queues', unit: 'waiting', least: 5, read: queues },
    { id: 'deferred-chart', title: 'Put off for a budget', unit: 'a second', least: 5, read: deferred },
    { id: 'detail-chart', title: 'NPCs by detail', unit: '', least: 5, isStacked: true, read: details },
    { id: 'player-chart', title: 'Players', unit: '', least: 5, read: players },
    { id: 'bandwidth-chart', title: 'Bandwidth', unit: 'kbit/s', least: 10, read: bandwidth },
];

/** @type {Interval[]} */
let intervals = [];
/** @type {{status: Status, ms: number} | null} */
let latest = null;

/** Nothing is noted while the world is paused, and a restart or a rewind begins the charts again. */
function noteStatus() {
    const { status } = state;
    if (!status) {
        return;
    }
    const ms = performance.now();
    if (latest && status.tick > latest.status.tick) {
        intervals.push({ now: status, before: latest.status, seconds: (ms - latest.ms) / 1000 });
    }
    intervals = latest && status.tick < latest.status.tick ? [] : intervals.slice(-SAMPLES_KEPT);
    latest = { status, ms };
}

/**
 * @param {string} figure
 * @param {string} title
 * @param {boolean} [isBad]
 */
function tile(figure, title, isBad) {
    return h(`div.tile.${isBad ? 'bad' : ''}`, {}, h('strong', {}, figure), title);
}

/** @param {Status} status */
function tiles({ tick_ms: tickMs, tick_rate: rate, npcs, late_ticks: late, link, detail }) {
    const budgetMs = 1000 / rate;
    return h(
        'div.tiles',
        {},
        tickMs && tile(rounded(tickMs.p50), 'ms, p50'),
        tickMs && tile(rounded(tickMs.p99), `ms of ${whole(budgetMs)}, p99`, tickMs.p99 > budgetMs),
        late !== undefined && tile(whole(late), 'late ticks'),
        tile(whole(npcs), 'NPCs'),
        detail.load !== 'normal' && tile('Overloaded', detail.load.replaceAll('_', ' '), true),
        link && tile(link.has_game ? 'Yes' : 'No', 'game\'s server'),
        link && tile(whole(link.controllers), 'controllers'),
    );
}

function showHealth() {
    const { status } = state;
    if (!status || state.tab !== 'health') {
        return;
    }
    const kinds = CHARTS.filter(({ read }) => read !== bandwidth || status.network);
    const charts = kinds.map((kind) => chart(kind, intervals.map((interval) => kind.read(interval))));
    const seconds = intervals.reduce((sum, interval) => sum + interval.seconds, 0);
    const span = seconds > 0 ? `The charts show the last ${duration(seconds)}.` : 'Charts fill as the world runs.';
    render(byId('health'), tiles(status), intervals.length > 0 && charts, note(span));
}

export function startHealth() {
    watch(['status'], noteStatus);
    watch(['status', 'tab'], showHealth);
}
