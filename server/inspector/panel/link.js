// What the game's own server has to do with the selected agent.

import { state } from '../model/store.js';
import { rounded } from '../ui/format.js';
import { facts, section } from '../ui/widgets.js';

/** @import { Explanation } from '../api/types.js' */

/** @param {Explanation} agent */
export function linkSection({ link, tick }) {
    if (!link) {
        return null;
    }
    const { request } = link;
    const secondsLeft = request && (request.deadline - tick) / (state.status?.tick_rate ?? 1);
    return section(
        'link',
        'The game\'s server',
        facts([
            ['Its id', link.game_id && `${link.game_id}, ${link.mirrored ? 'mirrored' : 'spawned'}`],
            ['Faction', link.faction],
            ['Speed', link.speed_factor !== 1 && `× ${rounded(link.speed_factor)}`],
            ['Asked for', request && `${request.action}; ${rounded(secondsLeft ?? 0)} s left to answer`],
        ]),
    );
}
