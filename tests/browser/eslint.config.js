import js from '@eslint/js';

const AS_MARKUP = ['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
    property,
    message: 'Names from players and content must stay text: build elements with h().',
}));

export default [
    js.configs.recommended,
    {
        rules: {
            curly: 'error',
            eqeqeq: 'error',
            indent: ['error', 4],
            'max-len': ['error', 120],
            'max-lines': ['error', 400],
            'max-lines-per-function': ['error', 40],
            'no-eval': 'error',
            'no-restricted-properties': ['error', ...AS_MARKUP],
            'no-shadow': 'error',
            'no-undef': 'off', // tsc knows the browser's globals, and finds these
            'no-var': 'error',
            'prefer-const': 'error',
            quotes: ['error', 'single'],
            semi: 'error',
        },
    },
];
