// The panel about the selected agent: what it is doing, and why.

import { command } from '../model/commands.js';
import { agentById } from '../model/crowd.js';
import { isLive, isPlaying, playerName, select, state, update, watch } from '../model/store.js';
import { COLOURS } from '../ui/colours.js';
import { byId, h, onClick, render } from '../ui/dom.js';
import { counted, pointText, sourceText, whole } from '../ui/format.js';
import { ago, facts, gauge, icon, note, section, stateLabel } from '../ui/widgets.js';
import { blackboardSection, startBlackboard } from './blackboard.js';
import { brainSection, startBrain } from './brain.js';
import { characterSection } from './character.js';
import { linkSection } from './link.js';
import { remarkSections } from './remarks.js';
import { meterGauges, querySection, sensesSection, squadSection } from './senses.js';

/** @import { Explanation } from '../api/types.js' */

/** @param {Explanation} agent */
const isPlayer = (agent) => agent.archetype === state.level.archetypes[0]?.name || Boolean(agent.link?.mirrored);

/** @param {Explanation} agent */
function heading(agent) {
    const name = playerName(agent.id) ?? agent.archetype;
    const following = { 'data-follow': true, 'aria-pressed': String(state.isFollowing), title: 'Keep it in view (F)' };
    const canRemove = isLive() && !isPlayer(agent) && !state.isGone;
    return h(
        'header.agent-heading',
        {},
        h('h2', { id: 'agent-name', title: name }, name, ' ', h('span.quiet', {}, `#${agent.id}`)),
        !isPlaying() && !state.isGone && h('button', following, 'Follow'),
        canRemove && h('button.square', { 'data-remove': true, title: 'Remove it from the world' }, icon('remove')),
        h('button.square', { 'data-deselect': true, title: 'Close (Esc)' }, icon('close')),
    );
}

/** @param {Explanation} agent */
function moveText({ move }) {
    if (move.status === 'none') {
        return null;
    }
    const status = move.status === 'running' ? 'under way' : move.status;
    return [move.waits_for_route ? 'waiting for a route' : status, move.goal && `; goal ${pointText(move.goal)}`];
}

/** @param {Explanation} agent */
function thinkingText({ wakes_at: wakesAt, tick }) {
    return wakesAt === null ? 'when something wakes it' : `in ${counted(Math.max(wakesAt - tick, 1), 'tick')}`;
}

/** @param {Explanation} agent */
function summary(agent) {
    const percent = agentById(agent.id)?.health ?? 100;
    const tags = [agent.dead && 'dead', agent.offsite && 'off site', !agent.dead && agent.action].filter(Boolean);
    const chips = tags.map((tag) => h('span.chip', {}, tag));
    return h(
        'div.summary',
        {},
        state.isGone && h('p.verdict.wary', {}, `It has left the world. This was it at tick ${whole(agent.tick)}.`),
        facts([
            ['State', h('div.chips', { id: 'agent-state' }, stateLabel(agent.state), chips)],
            ['At', pointText(agent.position)],
            ['Move', moveText(agent)],
            ['Detail', !isPlayer(agent) && `${agent.detail}${agent.on_screen ? ', on screen' : ''}`],
            ['Thinks', state.brain.length > 0 && thinkingText(agent)],
        ]),
        agent.health !== null && gauge('health', percent / 100, whole(agent.health), COLOURS.good),
        meterGauges(agent),
    );
}

/**
 * @param {Explanation['decisions'][number]} decision
 * @param {number} now
 */
function decisionRow({ tick, text, at }, now) {
    const [what, ...reason] = text.split(', as ');
    const when = isLive() ? h('time', {}, ago(tick, now)) : h('button.link', { 'data-seek': tick }, ago(tick, now));
    const why = reason.length > 0 && h('span.quiet', {}, `, as ${reason.join(', as ')}`);
    return h('li', { title: `Tick ${tick}\n${sourceText(at)}` }, when, h(`span.${why ? '' : 'minor'}`, {}, what, why));
}

/** @param {Explanation} agent */
function decisionsSection({ decisions, tick }) {
    const rows = decisions.map((decision) => decisionRow(decision, tick)).reverse();
    const list = rows.length > 0 ? h('ol.timeline', {}, rows) : note('None since it was first looked at.');
    return section('decisions', 'Decisions', list);
}

function showAgent() {
    const { agent } = state;
    const panel = byId('agent');
    panel.hidden = state.selected === null;
    if (!agent) {
        render(panel, state.isGone && h('p.verdict.wary', {}, `There is no agent #${state.selected} now.`));
        return;
    }
    // Each part has a holder of its own, so that its coming and going leaves the others' elements alone.
    const mind = [remarkSections(agent), brainSection(agent), decisionsSection(agent), sensesSection(agent)];
    const rest = [squadSection(agent), querySection(agent), blackboardSection(agent)];
    const parts = [linkSection(agent), ...(isPlayer(agent) ? [] : [characterSection(agent), ...mind, ...rest])];
    render(panel, heading(agent), summary(agent), parts.map((part) => h('div', {}, part)));
}

async function removeSelected() {
    if (await command('remove', { id: state.selected })) {
        select(null);
    }
}

export function toggleFollowing() {
    update({ isFollowing: !state.isFollowing && state.selected !== null });
}

export function startAgentPanel() {
    startBrain(showAgent);
    startBlackboard(showAgent);
    watch(['selected', 'agent', 'isGone', 'isFollowing'], showAgent);
    onClick('follow', toggleFollowing);
    onClick('remove', removeSelected);
    onClick('deselect', () => select(null));
}
