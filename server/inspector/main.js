// The inspector. `model` keeps what is known fresh; `map`, `panel`, `bar` and `play` show it and act on it.

import { startConnection } from './bar/connection.js';
import { startScrubber } from './bar/scrubber.js';
import { startSearch } from './bar/search.js';
import { startShortcuts } from './bar/shortcuts.js';
import { startTime } from './bar/time.js';
import { startMap } from './map/map.js';
import { startFeeds } from './model/feeds.js';
import { startPanel } from './panel/tabs.js';
import { startPlay } from './play/hud.js';

startConnection();
startMap();
startPanel();
startTime();
startScrubber();
startSearch();
startPlay();
startShortcuts();
startFeeds();
