// What an outside mind has asked of an agent, and its latest conversation.

import { h } from '../ui/dom.js';
import { ago, entityLink, facts, note, section } from '../ui/widgets.js';

/** @import { Exchange, Explanation, Intent } from '../api/types.js' */

/** @type {Record<string, string | undefined>} */
const FALLBACKS = {
    no_model: 'no model is set; start the server with --model-url',
    player_limit: 'the player has used up --model-player-rpm',
    total_limit: 'the players have used up --model-total-rpm',
    too_many_at_once: 'too many requests were in flight',
    throttled: 'the endpoint asked for fewer requests',
    unreachable: 'the endpoint could not be reached',
    http_error: 'the endpoint gave an error',
    late: 'the model did not answer within --model-deadline',
    too_large: 'the reply was too large',
    malformed: 'the reply was malformed',
    forbidden_intent: 'the model chose an intent that is not allowed',
    bad_argument: 'the model gave a bad argument',
    unknown_entity: 'the model named someone whom the NPC does not know of',
    filtered: 'the reply was filtered out',
};

/** @param {Intent} intent */
function intentText({ name, arguments: given }) {
    const text = (/** @type {unknown} */ value) => (typeof value === 'string' ? value : JSON.stringify(value));
    const pairs = Object.entries(given ?? {}).map(([key, value]) => `${key}: ${text(value)}`);
    return pairs.length > 0 ? `${name} (${pairs.join(', ')})` : name;
}

/**
 * Nothing, unless the fallback was given.
 * @param {Exchange} exchange
 */
export function fallbackText({ outcome, detail }) {
    return FALLBACKS[outcome] && `Fallback: ${FALLBACKS[outcome]}${detail ? ` (${detail})` : ''}.`;
}

/** @param {Exchange} exchange */
function exchangeCard(exchange) {
    const { heard, said, intent, outcome } = exchange;
    const fallback = fallbackText(exchange);
    return h(
        'div.contact.exchange',
        {},
        h('p.quiet', {}, heard),
        h('p.said', {}, said ?? (outcome === 'waiting' ? '…' : 'No answer: one of the two was gone.')),
        intent && h('span.chip', {}, intentText(intent)),
        fallback && h('p.fallback', {}, fallback),
    );
}

/** @param {Explanation} agent */
export function characterSection({ character, tick }) {
    if (!character) {
        return null;
    }
    const { intents, intent, conversation, has_persona: hasPersona } = character;
    const chips = intents.map((name) => h(`span.chip.${name === intent?.name ? 'lit' : ''}`, {}, name));
    const rows = facts([
        ['Intent', intents.length > 0 && (intent ? intentText(intent) : 'none')],
        ['Allowed', intents.length > 0 && h('div.chips', {}, chips)],
        ['Spoken to', conversation && ['by ', entityLink(conversation.avatar), `, ${ago(conversation.tick, tick)}`]],
    ]);
    const talk = conversation ? conversation.exchanges.map(exchangeCard).reverse() : note('Nobody has talked to it.');
    return section('character', hasPersona ? 'Intent and conversation' : 'Intent', rows, hasPersona && talk);
}
