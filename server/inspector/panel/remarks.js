// What running utilities and planners say of their choices: scores, goals, plans and facts.

import { state } from '../model/store.js';
import { COLOURS } from '../ui/colours.js';
import { h } from '../ui/dom.js';
import { rounded } from '../ui/format.js';
import { entityLink, facts, gauge, section } from '../ui/widgets.js';

/** @import { Explanation, Remark, Remarks } from '../api/types.js' */

/** @param {Remark} consideration */
function considerationRow({ name, input, value }) {
    const reading = typeof input === 'number' && h('code.quiet', {}, `= ${rounded(input, 1)}`);
    return gauge([h('code.name', { title: name }, name), reading], value ?? 0, (value ?? 0).toFixed(2), COLOURS.dead);
}

/**
 * An option may be scored for many targets. This gives the one that was chosen, or else the best, and their count.
 * @param {Remark[]} scores
 * @param {string} name
 */
function leadingScore(scores, name) {
    const rivals = scores.filter((score) => score.name === name).sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
    return { ...(rivals.find(({ current }) => current) ?? rivals[0]), count: rivals.length };
}

/** @param {Remarks} remarks */
function scoreRows({ scores = [], considerations = [] }) {
    const top = Math.max(1, ...scores.map(({ value }) => value ?? 0));
    return [...new Set(scores.map(({ name }) => name))].map((name) => {
        const { value, current, about, count } = leadingScore(scores, name);
        const rivals = count > 1 && h('span.quiet', {}, `of ${count}`);
        const title = [h('b', {}, name), about !== null && entityLink(about), rivals];
        const own = considerations.filter((item) => item.of === name && item.about === about);
        return h(
            `div.option.${current ? 'current' : ''}`,
            {},
            gauge(title, (value ?? 0) / top, (value ?? 0).toFixed(2), current ? COLOURS.good : COLOURS.accent),
            h('div.considerations', {}, own.map(considerationRow)),
        );
    });
}

/**
 * @param {string} topic
 * @param {Remark} remark
 */
function chip(topic, { name, value, current }) {
    if (topic === 'facts') {
        return h(`span.chip.${value ? 'holds' : 'fails'}`, { title: String(Boolean(value)) }, name);
    }
    const figure = value !== null && h('span.quiet', {}, ` ${rounded(value)}`);
    return h(`span.chip.${current ? 'lit' : ''}`, {}, name, figure);
}

/** @param {Remarks} remarks */
function topicRows(remarks) {
    const topics = Object.keys(remarks).filter((topic) => topic !== 'scores' && topic !== 'considerations');
    return facts(
        topics.map((topic) => {
            const chips = (remarks[topic] ?? []).map((remark) => chip(topic, remark));
            return [topic, h(`div.chips.${topic === 'plan' ? 'steps' : ''}`, {}, chips)];
        }),
    );
}

/** @param {Explanation} agent */
export function remarkSections({ running }) {
    return running
        .filter(({ remarks }) => Object.keys(remarks).length > 0)
        .map(({ index, remarks }) => {
            const title = `${remarks.scores ? 'Scores' : 'Plan'} of ${state.brain[index]?.name}`;
            return section(`remarks-${index}`, title, scoreRows(remarks), topicRows(remarks));
        });
}
