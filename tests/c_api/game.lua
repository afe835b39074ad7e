-- A press fires a shot, which rings on the next tick. A message is echoed, and each tick rolls a die.
return {
  before_step = function(game)
    game:command{op = "signal", name = "roll", value = math.random(1000)}
    for _, player in ipairs(game:players()) do
      if game:pressed(player.id, 0) then
        game:command{op = "create_body", owner = player.id, tag = "shot", type = "static"}
      end
    end
    for _, event in ipairs(game:events("spawn")) do
      game:command{op = "signal", name = "ring", body = event.subject, value = 2.5}
    end
    for _, message in ipairs(game:messages()) do
      assert(message.channel ~= 13, "unlucky")
      game:command{op = "signal", name = "echo", value = message.channel}
    end
  end,

  -- So only a prediction ever fails.
  veto = function(_, command)
    if command.operations[1].channel == 13 then return "unlucky" end
  end,
}
