// The report on the latest reload, whoever asked for it.

import { reloadWorld } from '../model/commands.js';
import { state, update, watch } from '../model/store.js';
import { byId, h, onClick, render } from '../ui/dom.js';
import { whole } from '../ui/format.js';
import { toast } from '../ui/toast.js';
import { note } from '../ui/widgets.js';

/** @import { Report } from '../api/types.js' */

/** `file:line:column: what is wrong; how to mend it` */
const FINDING = /^(?:(.+?:\d+:\d+): )?(.*?)(?:; (.*))?$/s;

/** @type {Record<string, string | undefined>} */
const CAUSES = { admin: 'on request', watch: 'after a save', SIGHUP: 'on SIGHUP' };

let toldNumber = 0;

/** @param {string} text */
function finding(text) {
    const [, place, fault, remedy] = FINDING.exec(text) ?? [];
    return h('li', {}, place && h('code', {}, place), h('p', {}, fault), remedy && h('p.quiet', {}, remedy));
}

/**
 * @param {string} title
 * @param {string} mood
 * @param {string[]} texts
 */
function findings(title, mood, texts) {
    return texts.length > 0 && [h('h3', {}, title), h(`ul.findings.${mood}`, {}, texts.map(finding))];
}

/** @param {Report} report */
function verdict({ applied, npcs }) {
    if (!applied) {
        return h('p.verdict.bad', {}, h('strong', {}, 'Refused. '), 'The old content runs on.');
    }
    const { kept, restarted, added, removed } = npcs;
    const counts = `NPCs: ${whole(kept)} go on, ${whole(restarted)} start afresh, ${added} added, ${removed} removed.`;
    return h('p.verdict.calm', {}, h('strong', {}, 'Applied. '), counts);
}

function showReport() {
    const { report } = state;
    render(byId('report-mark'), report && !report.applied && '!');
    if (!report) {
        const watching = h('code', {}, '--watch');
        render(byId('report'), note('Edit the world’s files and press Reload, or serve with ', watching, '.'));
        return;
    }
    render(
        byId('report'),
        verdict(report),
        note(`Reload ${report.number}, ${CAUSES[report.cause] ?? report.cause}, at tick ${whole(report.tick)}.`),
        findings('Errors', 'bad', report.errors),
        findings('Needs a restart', 'bad', report.needs_restart),
        findings('Warnings', 'wary', report.warnings),
        findings('Changes', 'calm', report.changes),
    );
}

/** A refusal takes over the panel; a success leaves the user with the agent that they were watching. */
function announceReport() {
    const { report } = state;
    if (report && report.number !== toldNumber) {
        if (report.applied) {
            toast(report.changes.length > 0 ? 'Reloaded.' : 'Reloaded. Nothing had changed.');
        } else {
            update({ tab: 'reload' });
        }
    }
    toldNumber = report?.number ?? 0;
}

export function startReload() {
    watch(['report'], showReport);
    watch(['report'], announceReport);
    onClick('reload', reloadWorld);
}
