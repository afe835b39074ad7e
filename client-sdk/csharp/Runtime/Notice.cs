#nullable enable
using System.Collections.Generic;
using Pawl.Interop;

namespace Pawl
{
    /// <summary>What a notice is about. Skip a kind that you do not know.</summary>
    public enum NoticeKind
    {
        /// <summary>The server has let the client in. It sets Player and Resumed.</summary>
        Connected,

        /// <summary>
        /// It sets Code, Message, Reason and Retrying; Address if the room moved; and Data, as JSON, if the match
        /// finished.
        /// </summary>
        Disconnected,

        /// <summary>The world is new, so rebuild whatever mirrors it. It sets Tick and Reason.</summary>
        Loaded,

        /// <summary>
        /// A command was applied or refused. It sets Command, Tick, Code, Message, Operation, Created and Revised.
        /// </summary>
        Reply,

        /// <summary>It sets Tick, Event, Certainty and Prediction, and whatever that event has.</summary>
        Event,

        /// <summary>A game message. It sets Tick, Player, Channel and Data.</summary>
        Message,

        /// <summary>
        /// Something was created, redefined or removed. It sets Tick, Entity, Subject and Removed, and the Name and Tag
        /// of what was removed.
        /// </summary>
        Change,

        /// <summary>
        /// It sets Tick, ServerHash and ReplicaHash, and the first difference as Name and Field if it is known.
        /// </summary>
        Desync,
    }

    /// <summary>What happened in a step. Skip a kind that you do not know.</summary>
    public enum EventKind
    {
        /// <summary>A joint broke under its load.</summary>
        JointBreak,

        /// <summary>A belt broke under its load.</summary>
        BeltBreak,

        /// <summary>Two shapes began to touch.</summary>
        ContactBegin,

        /// <summary>Two shapes parted.</summary>
        ContactEnd,

        /// <summary>A shape entered a sensor.</summary>
        SensorBegin,

        /// <summary>A shape left a sensor.</summary>
        SensorEnd,

        /// <summary>Two shapes met at speed.</summary>
        Hit,

        /// <summary>A switch closed.</summary>
        SwitchOn,

        /// <summary>A switch opened.</summary>
        SwitchOff,

        /// <summary>A player came.</summary>
        PlayerJoin,

        /// <summary>A player went.</summary>
        PlayerLeave,

        /// <summary>A body was taken out of the simulation.</summary>
        BodyDisabled,

        /// <summary>The rules created something.</summary>
        Spawn,

        /// <summary>The rules gave a signal, with a Name and a Value.</summary>
        Signal,

        /// <summary>A character jumped.</summary>
        Jump,

        /// <summary>A character landed.</summary>
        Land,
    }

    /// <summary>A predicted event comes once more, as confirmed or cancelled.</summary>
    public enum Certainty
    {
        /// <summary>The client expects it.</summary>
        Predicted,

        /// <summary>It happened on the server.</summary>
        Confirmed,

        /// <summary>It was predicted, and did not happen.</summary>
        Cancelled,
    }

    /// <summary>
    /// News from a poll, or an event or message of a tick. What its <see cref="Kind"/> does not set is zero or empty.
    /// It expires with its list, and then throws.
    /// </summary>
    public readonly struct Notice
    {
        private readonly Lease lease;
        private readonly int offset;

        private Notice(Lease lease, int offset) => (this.lease, this.offset) = (lease, offset);

        /// <summary>What it is about.</summary>
        public NoticeKind Kind => (NoticeKind)Fields.Kind;

        /// <summary>Why a command was refused, or the connection ended.</summary>
        public ErrorCode Code => (ErrorCode)Fields.Code;

        /// <summary>When it happened.</summary>
        public ulong Tick => Fields.Tick;

        /// <summary>The number that submitting gave.</summary>
        public ulong Command => Fields.Command;

        /// <summary>The same for a predicted event and its outcome. 0 if it was never predicted.</summary>
        public ulong Prediction => Fields.Prediction;

        /// <summary>The hash that the replica should have had.</summary>
        public ulong ServerHash => Fields.ServerHash;

        /// <summary>The hash that it had.</summary>
        public ulong ReplicaHash => Fields.ReplicaHash;

        /// <summary>The failure, for people.</summary>
        public Utf8Text Message => lease.Text(Fields.Message);

        /// <summary>The cause in one word, such as "unauthorized".</summary>
        public Utf8Text Reason => lease.Text(Fields.Reason);

        /// <summary>Of a signal, of what was removed, or of what differs.</summary>
        public Utf8Text Name => lease.Text(Fields.Name);

        /// <summary>The first field that differs in a desync.</summary>
        public Utf8Text Field => lease.Text(Fields.Field);

        /// <summary>Where the room has moved to.</summary>
        public Utf8Text Address => lease.Text(Fields.Address);

        /// <summary>What a command made.</summary>
        public Results<Id> Created => lease.List<Id>(Fields.Created, Fields.CreatedCount);

        /// <summary>A game message, or a match's result.</summary>
        public Results<byte> Data => lease.List<byte>(Fields.Data, Fields.DataSize);

        /// <summary>The body, joint, part or link that it is about.</summary>
        public Id Subject => Fields.Subject;

        /// <summary>The first body of an event.</summary>
        public Id BodyA => Fields.BodyA;

        /// <summary>The second body of an event.</summary>
        public Id BodyB => Fields.BodyB;

        /// <summary>The number of the first body's shape.</summary>
        public uint ShapeA => Fields.ShapeA;

        /// <summary>The number of the second body's shape.</summary>
        public uint ShapeB => Fields.ShapeB;

        /// <summary>Where an event happened.</summary>
        public Point Point => Fields.Point;

        /// <summary>The normal of a contact or hit.</summary>
        public Vec2 Normal => Fields.Normal;

        /// <summary>The force that broke something.</summary>
        public float Force => Fields.Force;

        /// <summary>The torque that broke something.</summary>
        public float Torque => Fields.Torque;

        /// <summary>The speed of a hit or landing.</summary>
        public float Speed => Fields.Speed;

        /// <summary>Which event it is, if it is one.</summary>
        public EventKind Event => (EventKind)Fields.Event;

        /// <summary>Whether the server has confirmed an event.</summary>
        public Certainty Certainty => (Certainty)Fields.Certainty;

        /// <summary>What kind of thing changed.</summary>
        public EntityKind Entity => (EntityKind)Fields.Entity;

        /// <summary>The player that it is about.</summary>
        public uint Player => Fields.Player;

        /// <summary>The channel of a game message.</summary>
        public uint Channel => Fields.Channel;

        /// <summary>The index of the operation that was refused.</summary>
        public uint Operation => Fields.Operation;

        /// <summary>The replica goes on from its last tick, with no snapshot.</summary>
        public bool Resumed => Fields.Resumed != 0;

        /// <summary>The client will connect again.</summary>
        public bool Retrying => Fields.Retrying != 0;

        /// <summary>This reply replaces one that a power cut undid.</summary>
        public bool Revised => Fields.Revised != 0;

        /// <summary>The subject is gone.</summary>
        public bool Removed => Fields.Removed != 0;

        /// <summary>The tag of what was removed.</summary>
        public Utf8Text Tag => lease.Text(Fields.Tag);

        /// <summary>The value of a signal.</summary>
        public double Value => Fields.Value;

        private ref readonly NativeNotice Fields => ref lease.At<NativeNotice>(offset);

        internal static unsafe Results<Notice> List(Arena arena, NativeNotice* items, nuint count) =>
            arena.List(items, count, (into, item) => Keep(into, item), (lease, at) => new Notice(lease, at));

        private static NativeNotice Keep(Arena arena, NativeNotice notice)
        {
            notice.Message = arena.KeepText(notice.Message);
            notice.Reason = arena.KeepText(notice.Reason);
            notice.Name = arena.KeepText(notice.Name);
            notice.Field = arena.KeepText(notice.Field);
            notice.Address = arena.KeepText(notice.Address);
            notice.Tag = arena.KeepText(notice.Tag);
            notice.Created = arena.Keep<Id>(notice.Created, notice.CreatedCount);
            notice.Data = arena.Keep<byte>(notice.Data, notice.DataSize);
            return notice;
        }
    }
}
