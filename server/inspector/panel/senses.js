// What an agent has perceived, and what it shares with others: its squad, its tokens and its spot.

import { COLOURS, FATE_COLOURS, METER_COLOURS } from '../ui/colours.js';
import { h } from '../ui/dom.js';
import { counted, pointText, rounded, whole } from '../ui/format.js';
import { ago, entityLink, facts, gauge, note, section, swatch } from '../ui/widgets.js';

/** @import { Candidate, Contact, Explanation } from '../api/types.js' */

/**
 * @param {string} name
 * @param {number} value
 * @param {number} index
 */
function meterGauge(name, value, index) {
    return gauge(name, value / 100, whole(value), METER_COLOURS[index]);
}

/**
 * The meters as its brain reads them: its target's, or its unease if that is more.
 * @param {Explanation} agent
 */
export function meterGauges({ perception }) {
    const target = perception?.contacts.find(({ id }) => id === perception.target);
    const meters = Object.entries(perception?.unease.meters ?? {});
    return meters.map(([name, unease], index) => meterGauge(name, Math.max(unease, target?.meters[name] ?? 0), index));
}

/**
 * @param {Contact} contact
 * @param {Explanation} agent
 */
function contactCard(contact, { perception, tick }) {
    const isTarget = contact.id === perception?.target;
    const tags = [contact.hearsay && 'hearsay', !contact.noticed && 'not yet noticed', ...contact.levels];
    const when = contact.sensed_at === null ? '' : `, ${ago(contact.sensed_at, tick)}`;
    return h(
        'div.contact',
        {},
        h(
            'div.chips',
            {},
            entityLink(contact.id),
            isTarget && h('span.chip.alarm', {}, 'target'),
            tags.filter(Boolean).map((tag) => h('span.chip', {}, tag)),
        ),
        note(`Threat ${rounded(contact.threat, 1)}. At ${pointText(contact.position)}${when}.`),
        gauge('visibility', contact.visibility, contact.visibility.toFixed(2), COLOURS.accent),
        Object.entries(contact.meters).map(([name, value], index) => meterGauge(name, value, index)),
    );
}

/** @param {Explanation} agent */
export function sensesSection(agent) {
    if (!agent.perception) {
        return null;
    }
    const { contacts, stimulus } = agent.perception;
    return section(
        'senses',
        'Senses',
        contacts.length > 0 ? contacts.map((contact) => contactCard(contact, agent)) : note('It knows of no enemy.'),
        stimulus && facts([['Stimulus', `${pointText(stimulus.position)}, ${ago(stimulus.tick, agent.tick)}`]]),
    );
}

/** @param {Explanation['tokens'][number]} token */
function tokenLine({ name, held, target }) {
    const chip = h(`span.chip.${held ? 'lit' : ''}`, {}, name);
    return h('div', {}, chip, held ? ' held' : ' waiting', target !== null && [', for ', entityLink(target)]);
}

/** @param {Explanation} agent */
export function squadSection({ squad, tokens }) {
    if ((squad?.members ?? 1) === 1 && tokens.length === 0) {
        return null;
    }
    const rows = facts([
        ['Squad', squad && `${squad.name || 'unnamed'}, ${counted(squad.members, 'member')}`],
        ['Leader', squad && entityLink(squad.leader)],
        ['Role', squad?.role],
        ['Tokens', tokens.length > 0 ? tokens.map(tokenLine) : 'none'],
    ]);
    return section('squad', 'Squad and tokens', rows);
}

/** @param {Candidate[]} candidates */
function fateCounts(candidates) {
    /** @type {Map<string, {fate: string, count: number}>} */
    const counts = new Map();
    for (const { fate, test } of candidates.filter((candidate) => candidate.fate !== 'won')) {
        const title = fate === 'open' ? 'outscored' : [fate, test].join(' ');
        counts.set(title, { fate, count: (counts.get(title)?.count ?? 0) + 1 });
    }
    return [...counts].map(([title, { fate, count }]) => h('div', {}, swatch(FATE_COLOURS[fate]), `${count} ${title}`));
}

/** @param {Explanation} agent */
export function querySection({ query, spot, tick }) {
    if (!query && !spot) {
        return null;
    }
    const winner = query?.candidates.find(({ fate }) => fate === 'won');
    const rows = facts([
        ['Query', query && `${query.name}, ${ago(query.tick, tick)}`],
        ['Winner', query && (winner ? `${pointText(winner.at)}, scoring ${rounded(winner.score)}` : 'none')],
        ['The rest', query && fateCounts(query.candidates)],
        ['Holds', spot && pointText(spot)],
    ]);
    return section('query', 'Position query', rows);
}
