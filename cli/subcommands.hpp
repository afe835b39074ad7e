// Each subcommand is a file of its own.
#pragma once

#include "options/command.hpp"
#include "output/print.hpp"

namespace pawl::cli {

void addRun(Subcommand& pawl);
void addBench(Subcommand& pawl);
void addConvert(Subcommand& pawl);
void addSchema(Subcommand& pawl);
void addReplay(Subcommand& pawl);
void addInspect(Subcommand& pawl);
void addDiff(Subcommand& pawl);
void addView(Subcommand& pawl);
void addCut(Subcommand& pawl);
void addSalvage(Subcommand& pawl);
void addServe(Subcommand& pawl);
void addRoom(Subcommand& pawl);
void addRoomMove(Subcommand& room);
void addTicket(Subcommand& pawl);
void addHealth(Subcommand& pawl);
void addSend(Subcommand& pawl);
void addWatch(Subcommand& pawl);
void addLoad(Subcommand& pawl);

}  // namespace pawl::cli
