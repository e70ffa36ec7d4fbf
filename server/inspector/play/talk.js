// Talking to a character: the box to type in, and what it answered.

import { command } from '../model/commands.js';
import { nameOf } from '../model/crowd.js';
import { select, state, watch } from '../model/store.js';
import { fallbackText } from '../panel/character.js';
import { byId, fieldById, h } from '../ui/dom.js';
import { toast } from '../ui/toast.js';
import { nearestListener } from './nearby.js';

const ANSWER_SHOWN_S = 12;
const MAX_BYTES = 255;

/** @type {number | null} */
let listener = null;

export function beginTalk() {
    listener = nearestListener()?.id ?? null;
    if (listener === null) {
        toast('There is nobody in range who talks.', 'bad');
        return;
    }
    select(listener);
    const box = fieldById('words');
    box.placeholder = `Say something to ${nameOf(listener)}, and press Enter`;
    box.value = '';
    box.hidden = false;
    box.focus();
}

function endTalk() {
    byId('words').hidden = true;
    byId('words').blur();
}

/** @param {KeyboardEvent} event */
function pressKey({ key, isComposing }) {
    const text = fieldById('words').value.trim();
    if (isComposing || (key !== 'Enter' && key !== 'Escape')) {
        return;
    }
    if (key === 'Enter' && new TextEncoder().encode(text).length > MAX_BYTES) {
        toast(`That is over ${MAX_BYTES} bytes. Say less.`, 'bad');
        return;
    }
    if (key === 'Enter' && text) {
        command('play/talk', { session: state.session, to: listener, text });
    }
    endTalk();
}

/** The latest answer, while it is recent. */
export function answerLine() {
    const conversation = state.avatar?.conversation;
    const exchange = conversation?.exchanges.at(-1);
    const ageTicks = (state.view?.tick ?? 0) - (conversation?.tick ?? 0);
    if (!conversation || !exchange || ageTicks > ANSWER_SHOWN_S * state.level.tick_rate) {
        return null;
    }
    const why = h('span.quiet', {}, fallbackText(exchange));
    return h('div', { id: 'answer' }, h('strong', {}, nameOf(conversation.npc)), exchange.said ?? '…', why);
}

export function startTalk() {
    byId('words').addEventListener('keydown', pressKey);
    byId('words').addEventListener('blur', endTalk);
    watch(['session'], endTalk);
}
