// The table of connected players.

import { playerName, state, watch } from '../model/store.js';
import { byId, h, render } from '../ui/dom.js';
import { whole } from '../ui/format.js';
import { note } from '../ui/widgets.js';

/** @import { Player } from '../api/types.js' */

const MAX_ROWS = 300;
const COLUMNS = ['Player', 'Ping', 'Loss', 'Budget', 'Sees'];

/** @param {Player} player */
function playerRow(player) {
    const name = player.player ?? playerName(player.avatar) ?? `anonymous #${player.avatar}`;
    const link = h('button.link', { 'data-show': player.avatar, disabled: !player.avatar, title: name }, name);
    const figures = [
        player.connected ? `${player.round_trip_ms} ms` : 'away',
        `${whole(100 * player.loss)}%`,
        `${whole(player.budget_kbit)}k`,
        whole(player.in_view),
    ];
    return h('tr', {}, h('th', {}, link), figures.map((figure) => h('td', {}, figure)));
}

function showPlayers() {
    const { players } = state;
    render(byId('player-count'), players.length > 0 && whole(players.length));
    if (state.tab !== 'players') {
        return;
    }
    if (players.length === 0) {
        const bots = h('code', {}, 'npcd bots --players 20');
        render(byId('players'), note('Nobody is playing. For simulated ones, run ', bots, '.'));
        return;
    }
    const head = h('thead', {}, h('tr', {}, COLUMNS.map((title) => h('th', {}, title))));
    render(
        byId('players'),
        h('table.players', {}, head, h('tbody', {}, players.slice(0, MAX_ROWS).map(playerRow))),
        players.length > MAX_ROWS && note(`And ${whole(players.length - MAX_ROWS)} more.`),
    );
}

export function startPlayers() {
    watch(['players', 'tab'], showPlayers);
}
