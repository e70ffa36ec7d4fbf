// The colours that scripts use. The rest are in style/base.css.

export const COLOURS = {
    solid: '#0b0e14',
    wall: '#66758f',
    below: '#151b26',
    mesh: '#7fb2ff40',
    text: '#e6ebf4',
    quiet: '#93a0b6',
    accent: '#6cb6ff',
    good: '#5fd49a',
    warning: '#ffc857',
    bad: '#ff6b6b',
    player: '#ffffff',
    dead: '#6b7486',
    route: '#8f9cf5',
    link: '#d58cf5',
    door: '#d9a066',
    usable: '#56d8d0',
};

/** For an agent's first meter, its second, and any others. */
export const METER_COLOURS = [COLOURS.warning, COLOURS.bad, COLOURS.link, COLOURS.usable];

/** @type {Record<string, string>} */
export const FATE_COLOURS = {
    won: COLOURS.player,
    open: COLOURS.good,
    reserved: COLOURS.link,
    unreachable: COLOURS.dead,
    failed: COLOURS.bad,
};

const GOLDEN_ANGLE = 137.508;
const FIRST_HUE = 210;
/** Saturation and lightness, which tell apart states whose hues are close. */
const TONES = ['85% 70%', '70% 55%', '90% 80%', '45% 62%', '95% 62%', '55% 74%'];

/**
 * The states of one brain are numbered in a row, and the golden angle keeps any such row far apart in hue.
 * @param {number} index
 */
export function stateColour(index) {
    if (index < 0) {
        return COLOURS.quiet;
    }
    const hue = Math.round(FIRST_HUE + index * GOLDEN_ANGLE) % 360;
    return `hsl(${hue} ${TONES[index % TONES.length]})`;
}
