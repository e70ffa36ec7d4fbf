// The admin API's answers, as far as the page reads them. docs/admin-api.md says what each field means.

/** @typedef {[number, number, number]} Point */
/** @typedef {{file: string, line: number, column: number}} Source */

/**
 * @typedef {object} Shape A cylinder if it has a radius, and otherwise a box.
 * @property {Point} at
 * @property {number} storey
 * @property {Point} size
 * @property {number} yaw
 * @property {number} radius
 */

/** @typedef {Shape & {name: string}} Place */

/**
 * @typedef {object} Places
 * @property {Place[]} markers
 * @property {Place[]} spawn_points
 * @property {(Place & {points: Point[], storeys: number[], loop: boolean})[]} routes
 * @property {Place[]} doors
 * @property {(Place & {to: Point, storeys: number[], kind: string})[]} links
 * @property {(Place & {type: string})[]} areas
 * @property {Place[]} lights
 * @property {Place[]} triggers
 * @property {{name: string, at: Point, storey: number}[]} usables
 */

/** @typedef {{range: number, dark_range: number, cone: number, near: number}} Sight */

/**
 * @typedef {object} Archetype
 * @property {string} name
 * @property {number} radius
 * @property {number} reach
 * @property {boolean} has_brain
 * @property {boolean} is_enemy
 * @property {string[]} meters
 * @property {number} leash
 * @property {number} talk_range 0 unless it has a persona.
 * @property {Sight | null} sight
 */

/**
 * @typedef {object} Level
 * @property {string} edition
 * @property {string} world
 * @property {number} tick_rate
 * @property {{min: Point, max: Point}} bounds
 * @property {number} agent_radius
 * @property {{min: Point, max: Point}[]} storeys
 * @property {{origin: [number, number], size: number, columns: number, rows: number}} squares
 * @property {Archetype[]} archetypes
 * @property {string[]} states
 * @property {string[]} layers
 * @property {Places} places
 */

/** @typedef {{number: number, archetype: string, task: number, name: string | null, id: number | null}} Breakpoint */

/**
 * @typedef {object} Replay
 * @property {string} file
 * @property {number} first_tick
 * @property {number} last_tick
 * @property {number[]} reloads
 * @property {number | null} seeking
 * @property {number | null} diverged_at
 */

/**
 * @typedef {object} Control
 * @property {number} tick
 * @property {boolean} paused
 * @property {number} speed
 * @property {Breakpoint[]} breakpoints
 * @property {{breakpoint: number, id: number, tick: number} | null} hit
 * @property {Replay | null} replay
 */

/**
 * @typedef {object} Happening
 * @property {number} tick
 * @property {string} kind
 * @property {Point} at
 * @property {number | null} actor
 * @property {number | null} subject
 * @property {number} amount
 * @property {string} [line]
 * @property {string} [label]
 */

/**
 * @typedef {object} View
 * @property {number} tick
 * @property {string} edition
 * @property {number} hour
 * @property {Control} control
 * @property {number} total
 * @property {number} stride
 * @property {number[][]} agents
 * @property {number[][]} [paths]
 * @property {number[][]} [minds]
 * @property {number[][]} [sights]
 * @property {string[]} doors
 * @property {boolean[]} lights
 * @property {Shape[]} obstacles
 * @property {{item: string, count: number, at: Point, storey: number}[]} items
 * @property {Happening[]} [events]
 */

/**
 * @typedef {object} Task
 * @property {string} name
 * @property {string} type
 * @property {string} kind
 * @property {number | null} parent
 * @property {Source | null} at
 * @property {string | null} detail
 * @property {{to: number | null, when: string | null}[]} [transitions]
 */

/**
 * @typedef {object} Remark
 * @property {string} name
 * @property {number | null} value
 * @property {boolean} [current]
 * @property {number | null} about
 * @property {number | null} [input]
 * @property {string} [of]
 */

/** @typedef {Record<string, Remark[] | undefined>} Remarks */
/** @typedef {{meters: Record<string, number>, levels: string[]}} Gauges */

/**
 * @typedef {object} Sensed
 * @property {number} id
 * @property {Point} position
 * @property {number | null} sensed_at
 * @property {number} visibility
 * @property {number} threat
 * @property {boolean} noticed
 * @property {boolean} hearsay
 */

/** @typedef {Sensed & Gauges} Contact */

/**
 * @typedef {object} Perception
 * @property {number | null} target
 * @property {Contact[]} contacts
 * @property {{position: Point, tick: number} | null} stimulus
 * @property {Gauges} unease
 */

/** @typedef {{at: Point, score: number, fate: string, test: string | null}} Candidate */
/** @typedef {string | number | boolean | Point | null} Value */

/** @typedef {{name: string, arguments?: Record<string, unknown> | null}} Intent */

/**
 * @typedef {object} Exchange
 * @property {string} heard
 * @property {string | null} said
 * @property {Intent | null} intent
 * @property {string} outcome
 * @property {string | null} detail
 */

/** @typedef {{npc: number, avatar: number, tick: number, exchanges: Exchange[]}} Conversation */

/**
 * @typedef {object} Character
 * @property {string[]} intents
 * @property {Intent | null} intent
 * @property {boolean} has_persona
 * @property {Conversation | null} conversation
 */

/**
 * @typedef {object} Explanation
 * @property {number} id
 * @property {number} tick
 * @property {string} archetype
 * @property {string} state
 * @property {Point} position
 * @property {number} storey
 * @property {boolean} offsite
 * @property {boolean} dead
 * @property {number | null} health
 * @property {string | null} action
 * @property {{status: string, goal: Point | null, waits_for_route: boolean}} move
 * @property {number | null} wakes_at
 * @property {Character | null} character
 * @property {Linked | null} link
 * @property {string} detail
 * @property {boolean} on_screen
 * @property {Perception | null} perception
 * @property {Record<string, Record<string, Value>>} blackboard
 * @property {{index: number, remarks: Remarks}[]} running
 * @property {{tick: number, text: string, at: Source | null}[]} decisions
 * @property {{name: string, leader: number | null, role: string | null, members: number} | null} squad
 * @property {{name: string, held: boolean, target: number | null}[]} tokens
 * @property {Point | null} spot
 * @property {{name: string, tick: number, candidates: Candidate[]} | null} query
 */

/** @typedef {{id: number, archetype: string, state: string, position: Point}} Listed */
/** @typedef {{x: number, z: number, step: number, values: (number | null)[][]}} Influence */

/**
 * @typedef {object} Linked
 * @property {string | null} game_id
 * @property {boolean} mirrored
 * @property {string | null} faction
 * @property {number} speed_factor
 * @property {{action: string, deadline: number} | null} request
 */

/**
 * @typedef {object} Status
 * @property {number} tick
 * @property {number} tick_rate
 * @property {number} npcs
 * @property {number} players
 * @property {number} [late_ticks]
 * @property {{p50: number, p99: number}} [tick_ms]
 * @property {Record<string, number>} phase_ms
 * @property {{full: number, reduced: number, far: number, load: string}} detail
 * @property {{waiting: number}} paths
 * @property {{routes_waiting: number}} influence
 * @property {{waiting: number}} tokens
 * @property {{tiles_waiting: number}} obstacles
 * @property {{looks_deferred: number}} senses
 * @property {{thoughts_deferred: number}} brains
 * @property {{reviews_deferred: number}} squads
 * @property {{snapshot_bytes: number}} [network]
 * @property {{has_game: boolean, controllers: number, bytes_sent: number}} [link]
 * @property {{applied: number, refused: number}} [reloads]
 */

/**
 * @typedef {object} Player
 * @property {string | null} player
 * @property {number} avatar
 * @property {boolean} connected
 * @property {number} round_trip_ms
 * @property {number} loss
 * @property {number} budget_kbit
 * @property {number} in_view
 */

/**
 * @typedef {object} Report
 * @property {boolean} applied
 * @property {number} number
 * @property {string} cause
 * @property {number} tick
 * @property {string[]} errors
 * @property {string[]} warnings
 * @property {string[]} needs_restart
 * @property {string[]} changes
 * @property {{kept: number, restarted: number, added: number, removed: number}} npcs
 */

/**
 * @typedef {object} Avatar
 * @property {number | null} avatar
 * @property {Point | null} position
 * @property {number} storey
 * @property {number | null} health
 * @property {number | null} max_health
 * @property {{item: string, count: number}[]} items
 * @property {string | null} wielded
 * @property {{tick: number, deed: string, reason: string} | null} refusal
 * @property {Conversation | null} conversation
 */

export {};
