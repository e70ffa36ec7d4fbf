std = "luajit+love"

-- The tests' player takes over LÖVE's keyboard, mouse and text.
files["tests/e2e/love/player.lua"] = {globals = {"love"}}
