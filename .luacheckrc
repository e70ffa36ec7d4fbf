std = "luajit+love"

-- The tests' player takes over LÖVE's keyboard, mouse and text.
files["tests/e2e/love/player.lua"] = {globals = {"love"}}

-- Scripts for npcd itself.
local npcd = {other_fields = true, fields = {world = {other_fields = true, read_only = false}}}
files["docs"] = {std = "lua54", read_globals = {npcd = npcd}}
files["tests/scenarios"] = files["docs"]
files["tests/fuzz"] = files["docs"]
