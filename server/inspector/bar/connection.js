// Which server this is, whether it answers, and the token that it may ask for.

import { hasToken, useToken } from '../api/client.js';
import { state, watch } from '../model/store.js';
import { byId, fieldById, render } from '../ui/dom.js';

/** @type {Record<string, string | undefined>} */
const NOTICES = {
    lost: 'The server does not answer. Reconnecting…',
    loading: 'The server is loading its level…',
};

function showConnection() {
    const notice = NOTICES[state.connection];
    document.body.dataset.connection = state.connection;
    byId('offline').hidden = !notice;
    render(byId('offline'), notice);

    const dialog = /** @type {HTMLDialogElement} */ (byId('token-dialog'));
    if (state.connection !== 'locked') {
        dialog.close();
    } else if (!dialog.open) {
        byId('token-refused').hidden = !hasToken();
        fieldById('token').value = '';
        dialog.showModal();
    }
}

function showWorld() {
    const path = state.control?.replay?.file ?? state.level.world ?? '';
    const name = path.split('/').slice(-2).join('/');
    const title = name ? `${name} · npcd` : 'npcd';
    if (document.title !== title) {
        document.title = title;
        byId('world').title = path;
        render(byId('world'), name);
    }
}

/** It is then taken out of the address, which might be copied or shown. */
function takeTokenFromAddress() {
    const given = /^#token=(.+)$/.exec(location.hash)?.[1];
    if (given) {
        history.replaceState(null, '', location.pathname + location.search);
        // A plus is common in tokens, and here is not a space.
        useToken(new URLSearchParams(`token=${given.replaceAll('+', '%2B')}`).get('token') ?? '');
    }
}

export function startConnection() {
    takeTokenFromAddress();
    addEventListener('hashchange', takeTokenFromAddress);
    watch(['connection'], showConnection);
    watch(['level', 'control'], showWorld);
    byId('token-dialog').addEventListener('close', showConnection);
    byId('token-form').addEventListener('submit', (event) => {
        event.preventDefault();
        useToken(fieldById('token').value.trim());
    });
}
