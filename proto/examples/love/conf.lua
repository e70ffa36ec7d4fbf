function love.conf(settings)
    settings.version = "11.4"
    settings.window.title = "npcd: the purse in the keep"
    settings.window.width = 1120
    settings.window.height = 700
    settings.window.minwidth = 900
    settings.window.minheight = 560
    settings.window.resizable = true
    settings.window.msaa = 4
    settings.modules.audio = false
    settings.modules.sound = false
    settings.modules.joystick = false
    settings.modules.physics = false
end
