"""The traps that docs/protocol.md names under "Other languages", and their remedies."""

import importlib
import socket
import struct
import subprocess
import sys
from pathlib import Path

import flatbuffers
from support import PATIENCE, Case, Program, Server

SCHEMA = Path(__file__).resolve().parents[2] / "protocol/schema/wire.fbs"
ROLE_SLOT = 5
# Prints whether FlatBuffers' own verifier takes standard input bare, and as a size-prefixed frame.
VERIFIER = b"""
#include <cstdio>
#include "wire_generated.h"
int main() {
    alignas(8) static uint8_t bytes[1 << 20];
    const size_t size = std::fread(bytes, 1, sizeof bytes, stdin);
    using flatbuffers::Verifier, pawl::fb::ServerMessage;
    std::printf("%d %d", Verifier(bytes, size).VerifyBuffer<ServerMessage>(nullptr),
                Verifier(bytes, size).VerifySizePrefixedBuffer<ServerMessage>(nullptr));
}
"""


class OtherLanguages(Case):
    def setUp(self):
        super().setUp()
        self.generate("--python", "--gen-object-api", "--gen-onefile")
        sys.path.insert(0, str(self.folder))
        self.addCleanup(sys.path.pop, 0)
        self.wire = importlib.import_module("wire_generated")
        self.server = Server(self, "--scene", self.scene)

    def generate(self, *flags):
        command = ["flatc", *flags, "--gen-all", "-o", self.folder, SCHEMA]
        subprocess.run(command, check=True, capture_output=True)

    def connect(self, add_fields, force_defaults=False):
        """Returns a function that waits for the next message of a kind."""
        wire, builder = self.wire, flatbuffers.Builder(64)
        builder.ForceDefaults(force_defaults)
        wire.HelloStart(builder)
        wire.HelloAddProtocol(builder, 1)
        add_fields(builder)
        hello = wire.HelloEnd(builder)
        wire.ClientMessageStart(builder)
        wire.ClientMessageAddValueType(builder, wire.ClientValue.Hello)
        wire.ClientMessageAddValue(builder, hello)
        builder.FinishSizePrefixed(wire.ClientMessageEnd(builder))
        peer = self.enterContext(
            socket.create_connection(("127.0.0.1", self.server.port), PATIENCE)
        )
        stream = self.enterContext(peer.makefile("rb"))
        peer.sendall(builder.Output())

        def receive(kind):
            while True:
                frame = stream.read(struct.unpack("<I", stream.read(4))[0])
                message = wire.ServerMessageT.InitFromObj(wire.ServerMessage.GetRootAs(frame, 0))
                if message.valueType == getattr(wire.ServerValue, kind):
                    return message.value

        return receive

    def test_a_spectator_whose_builder_drops_zeros_is_an_admin_unless_defaults_are_forced(self):
        role = self.wire.Role
        self.generate("--java")
        java = (self.folder / "pawl/fb/Hello.java").read_text()
        self.assertIn(f"builder.addByte({ROLE_SLOT}, (byte) role, (byte) 0)", java)

        def as_java_does(builder):
            builder.PrependUint8Slot(ROLE_SLOT, role.spectator, 0)

        def as_python_does(builder):
            self.wire.HelloAddRole(builder, role.spectator)

        self.assertEqual(self.connect(as_java_does)("Welcome").role, role.admin)
        self.assertEqual(self.connect(as_java_does, True)("Welcome").role, role.spectator)
        self.assertEqual(self.connect(as_python_does)("Welcome").role, role.spectator)

    def test_a_compressed_tick_passes_the_standard_verifier_only_with_its_size_put_back(self):
        self.generate("--cpp")
        verifier = self.folder / "verifier"
        source = self.write("verifier.cpp", VERIFIER)
        subprocess.run(["c++", "-std=c++17", source, "-o", verifier], check=True)
        revision = self.connect(lambda _: None)("Welcome").revision

        def as_replica(builder):
            self.wire.HelloAddRevision(builder, revision)
            self.wire.HelloAddFeed(builder, self.wire.Feed.replica)
            self.wire.HelloAddCompressedTicks(builder, True)

        receive = self.connect(as_replica)
        receive("TickUpdate")
        sender = Program(self, "send", self.server.address)
        push = {"op": "apply_impulse", "body": "puck", "impulse": [1, 0]}
        for operations in (60, 61, 1000):
            sender.say({"op": "batch", "commands": [push] * operations})
            data = bytes(receive("CompressedTick").data)
            message = subprocess.check_output(["zstd", "-d"], input=data)
            frame = struct.pack("<I", len(message)) + message
            self.assertEqual(subprocess.check_output(verifier, input=message), b"0 0")
            self.assertEqual(subprocess.check_output(verifier, input=frame)[-1:], b"1")
