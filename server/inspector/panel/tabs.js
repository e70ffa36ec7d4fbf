// The side panel and its tabs.

import { state, update, watch } from '../model/store.js';
import { byId, onClick } from '../ui/dom.js';
import { startAgentPanel } from './agent.js';
import { startHealth } from './health.js';
import { startPlayers } from './players.js';
import { startReload } from './reload.js';
import { startWelcome } from './welcome.js';

function showTab() {
    for (const button of document.querySelectorAll('[data-tab]')) {
        const name = button.getAttribute('data-tab');
        button.setAttribute('aria-selected', String(name === state.tab));
        byId(`${name}-tab`).hidden = name !== state.tab;
    }
}

export function startPanel() {
    watch(['tab'], showTab);
    onClick('tab', (tab) => update({ tab }));
    startWelcome();
    startAgentPanel();
    startHealth();
    startPlayers();
    startReload();
}
