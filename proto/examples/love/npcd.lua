-- A connection to npcd through the client library. What it gives is plain tables, which can be kept.
local ffi = require("ffi")

ffi.cdef((require("declarations")))
local C = ffi.load(os.getenv("NPCD_LIBRARY") or "npcd_client")

local Client = {}
Client.__index = Client

-- The headers' constants are here without their prefix, as in npcd.CROUCH.
local npcd = setmetatable({}, {
    __index = function(_, name)
        return C["NPCD_" .. name]
    end,
})

local function id_of(id)
    return id.generation ~= 0 and id.slot .. ":" .. id.generation or nil
end

local function placed(position, thing)
    thing.x, thing.y, thing.z = position[0], position[1], position[2]
    return thing
end

-- `options` has the members of NpcdOptions.
function npcd.connect(host, port, options)
    local handle = C.npcd_client_connect(host, port, ffi.new("NpcdOptions", options))
    assert(handle ~= nil, "out of memory")
    return setmetatable({
        handle = handle,
        session = C.npcd_client_session(handle),
        samples = ffi.new("NpcdSample[?]", npcd.MAX_IN_VIEW),
    }, Client)
end

-- The client cannot be used after this.
function Client:close()
    C.npcd_client_destroy(self.handle)
    if self.collide then
        self.collide:free()
    end
    setmetatable(self, nil)
end

function Client:poll()
    return C.npcd_client_poll(self.handle)
end

function Client:send_input(input)
    C.npcd_client_send_input(self.handle, ffi.new("NpcdInput", input))
end

-- Both call back into Lua, which LuaJIT does not allow from compiled code.
jit.off(Client.poll)
jit.off(Client.send_input)

-- `slide(x, y, z, radius)` gives the x, y and z at which a body that steps to that place ends up.
function Client:predict(slide)
    self.collide = ffi.cast("NpcdCollide", function(_, _, to)
        to[0], to[1], to[2] = slide(to[0], to[1], to[2], C.npcd_session_body(self.session).radius_m)
    end)
    C.npcd_session_predict(self.session, self.collide, nil)
end

-- `deed` has the members of NpcdDeed.
function Client:act(deed)
    return C.npcd_session_do(self.session, ffi.new("NpcdDeed", deed))
end

-- `command` has the members of NpcdCommand.
function Client:command(command)
    return C.npcd_session_command(self.session, ffi.new("NpcdCommand", command))
end

function Client:talk(figure, text)
    return C.npcd_session_talk(self.session, ffi.new("NpcdId", figure.as_target), text)
end

function Client:close_reason()
    return ffi.string(C.npcd_session_close_reason(self.session))
end

function Client:name(list, number)
    return ffi.string(C.npcd_session_name(self.session, list, number))
end

function Client:item_name(item)
    return item > 0 and self:name(npcd.ITEM_NAMES, item - 1) or nil
end

local key = ffi.new("NpcdKey")
local cursor = ffi.new("uint32_t[1]")

-- Those that are not empty.
function Client:meters(entity)
    local meters = {}
    local keys = C.npcd_session_keys(self.session, entity)
    cursor[0] = 0
    while C.npcd_keys_next(keys, cursor, key) do
        if key.type == npcd.KEY_METER then
            table.insert(meters, {name = self:name(npcd.KEY_NAMES, key.name), share = key.number / 100})
        end
    end
    return meters
end

function Client:figure(sample)
    local entity = sample.entity
    local progress = sample.action_s * C.npcd_session_tick_rate(self.session) / entity.action.ticks
    return placed(sample.position, {
        id = id_of(entity),
        as_target = {entity.slot, entity.generation},
        is_avatar = sample.is_avatar ~= 0,
        archetype = self:name(npcd.ARCHETYPE_NAMES, entity.archetype),
        state = self:name(npcd.STATE_NAMES, entity.state),
        yaw = sample.yaw,
        look_yaw = sample.look_yaw,
        speed = math.sqrt(sample.velocity[0] ^ 2 + sample.velocity[2] ^ 2),
        gait = entity.gait,
        health = entity.health,
        max_health = entity.max_health,
        is_dead = entity.max_health > 0 and entity.health == 0,
        wielded = self:item_name(entity.wielded),
        action = progress >= 0 and progress < 1 and self:name(npcd.ACTION_NAMES, entity.action.name) or nil,
        progress = progress,
        meters = self:meters(entity),
    })
end

function Client:fixtures(kind)
    local count = ffi.new("uint32_t[1]")
    local fixtures = C.npcd_session_fixtures(self.session, kind, count)
    local list = {}
    for number = 0, count[0] - 1 do
        local fixture = fixtures[number]
        list[number + 1] = placed(fixture.base, {
            number = number,
            name = ffi.string(fixture.name),
            state = fixture.state,
            item = self:item_name(fixture.item),
            width = fixture.size[0],
            height = fixture.size[1],
            depth = fixture.size[2],
            yaw = fixture.yaw,
            radius = fixture.radius,
        })
    end
    return list
end

function Client:inventory()
    local count = ffi.new("uint32_t[1]")
    local stacks = C.npcd_session_inventory(self.session, count)
    local list = {}
    for i = 0, count[0] - 1 do
        local stack = stacks[i]
        list[i + 1] = {
            item = stack.item,
            name = self:item_name(stack.item),
            count = stack.count,
            loaded = stack.loaded,
            magazine = stack.magazine,
        }
    end
    return list
end

-- All that there is to draw now. It has no `avatar` before the first snapshot.
function Client:view()
    local view = {
        figures = {},
        by_id = {},
        doors = self:fixtures(npcd.DOORS),
        lamps = self:fixtures(npcd.LIGHTS),
        items = self:fixtures(npcd.GROUND_ITEMS),
        usables = self:fixtures(npcd.USABLES),
        inventory = self:inventory(),
        hour = C.npcd_session_hour(self.session),
    }
    for i = 0, C.npcd_session_sample(self.session, self.samples, npcd.MAX_IN_VIEW) - 1 do
        local figure = self:figure(self.samples[i])
        view.figures[i + 1] = figure
        view.by_id[figure.id] = figure
        if figure.is_avatar then
            view.avatar = figure
        end
    end
    return view
end

-- Nil once there are no more.
function Client:next_event()
    local event = ffi.new("NpcdEvent")
    if not C.npcd_session_next_event(self.session, event) then
        return nil
    end
    local list = event.kind == npcd.REFUSAL and npcd.REFUSAL_NAMES or event.kind == npcd.BARK and npcd.LINE_NAMES
    return placed(event.position, {
        kind = event.kind,
        label = ffi.string(C.npcd_session_event_label(self.session)),
        text = list and self:name(list, event.name) or ffi.string(C.npcd_session_event_text(self.session)),
        actor = id_of(event.actor),
        subject = id_of(event.subject),
        amount = event.amount,
    })
end

return npcd
