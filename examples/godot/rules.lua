-- The rules of rules.gd, for `pawl serve`. Lua has Pawl's own units: metres, with y up.

---@type pawl.Rules
return {
  before_step = function(game)
    for _, player in ipairs(game:players()) do
      local name = "hero " .. player.id
      if not game:body(name) then
        game:command{op = "create_body", name = name, tag = "hero", owner = player.id, mass = 5,
                     position = {0.6 + 0.7 * (player.id % 6), -5.2},
                     character = {player = player.id, speed = 4, jump_speed = 6},
                     shapes = {{type = "capsule", a = {0, -0.15}, b = {0, 0.15}, radius = 0.2}}}
      end
    end
    for _, event in ipairs(game:events("player_leave")) do
      game:command{op = "destroy_body", body = "hero " .. event.player}
    end
  end,

  veto = function() return "a player may only send input" end,
}
