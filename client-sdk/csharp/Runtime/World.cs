#nullable enable
using System;
using Pawl.Interop;

namespace Pawl
{
    /// <summary>
    /// A world to read: a client's, a replay's, a <see cref="LocalWorld"/>, or one that is lent to a callback. Using
    /// one after its owner is disposed, or its callback has returned, throws. A viewer's has no body states, contacts,
    /// queries or hash.
    /// </summary>
    public unsafe partial class World
    {
        private readonly Handle? owner;
        private nint pointer;
        private int borrowingThread;

        internal World(Handle? owner, nint pointer, Arena arena)
        {
            this.owner = owner;
            this.pointer = pointer;
            Arena = arena;
        }

        /// <summary>Its tick, settings and size.</summary>
        public WorldInfo Info
        {
            get
            {
                using Pin world = Pin();
                WorldInfo info;
                Native.Check(Native.pawl_world_status(world, &info, Native.Size<WorldInfo>()));
                return info;
            }
        }

        internal Arena Arena { get; }

        /// <summary>The hash of all its state, which is the server's at the same tick.</summary>
        public ulong Hash()
        {
            using Pin world = Pin();
            ulong tick, hash;
            Native.Check(Native.pawl_world_hash(world, &tick, &hash));
            return hash;
        }

        /// <summary>The ids of all its bodies, joints, parts or links.</summary>
        public Results<Id> List(EntityKind kind)
        {
            using Pin world = Pin();
            Id* ids;
            nuint count;
            Native.Check(Native.pawl_world_list(world, (int)kind, &ids, &count));
            return Arena.List(ids, count);
        }

        /// <summary>The ids of the bodies with this tag, in order.</summary>
        public Results<Id> Tagged(ReadOnlySpan<char> tag)
        {
            using Pin world = Pin();
            using var arguments = Arguments.Begin();
            Id* ids;
            nuint count;
            Native.Check(Native.pawl_world_bodies_tagged(world, arguments.Text(tag), &ids, &count));
            return Arena.List(ids, count);
        }

        /// <summary>The id that has this name.</summary>
        /// <exception cref="PawlException">There is none.</exception>
        public Id Find(ReadOnlySpan<char> name, EntityKind kind = EntityKind.Body)
        {
            using Pin world = Pin();
            using var arguments = Arguments.Begin();
            Id id;
            Native.Check(Native.pawl_world_find(world, (int)kind, arguments.Text(name), &id));
            return id;
        }

        /// <summary>Gives false if nothing has this name.</summary>
        public bool TryFind(ReadOnlySpan<char> name, out Id id, EntityKind kind = EntityKind.Body)
        {
            using Pin world = Pin();
            using var arguments = Arguments.Begin();
            Id found = default;
            bool exists = Native.Found(Native.pawl_world_find(world, (int)kind, arguments.Text(name), &found));
            id = found;
            return exists;
        }

        /// <summary>Empty if it has none, or is not there.</summary>
        public Utf8Text Name(Id id)
        {
            using Pin world = Pin();
            nint name;
            Native.Check(Native.pawl_world_name(world, id, &name));
            return Arena.Text(name);
        }

        /// <summary>Empty if it has none, or is not there.</summary>
        public Utf8Text Tag(Id id)
        {
            using Pin world = Pin();
            nint tag;
            Native.Check(Native.pawl_world_tag(world, id, &tag));
            return Arena.Text(tag);
        }

        /// <summary>What a body or joint is, as for choosing what to draw when it appears.</summary>
        public EntityInfo Entity(Id id)
        {
            using Pin world = Pin();
            NativeEntity entity;
            Native.Check(Native.pawl_world_entity(world, id, &entity, Native.Size<NativeEntity>()));
            return new EntityInfo(Arena, entity);
        }

        /// <summary>Every body's pose at the world's tick, by id.</summary>
        public Results<BodyPose> Poses()
        {
            using Pin world = Pin();
            BodyPose* poses;
            nuint count;
            Native.Check(Native.pawl_world_poses(world, Native.Size<BodyPose>(), &poses, &count));
            return Arena.List(poses, count);
        }

        /// <summary>A body's state.</summary>
        /// <exception cref="PawlException">It is not there.</exception>
        public BodyState Body(Id id)
        {
            using Pin world = Pin();
            BodyState body;
            Native.Check(Native.pawl_world_body(world, id, &body, Native.Size<BodyState>()));
            return body;
        }

        /// <summary>Gives false if the body is not there.</summary>
        public bool TryGetBody(Id id, out BodyState body)
        {
            using Pin world = Pin();
            body = default;
            if (id.IsNone) return false;
            fixed (BodyState* state = &body)
            {
                return Native.Found(Native.pawl_world_body(world, id, state, Native.Size<BodyState>()));
            }
        }

        /// <summary>Gives false if the body is not there, or is not a character.</summary>
        public bool TryGetCharacter(Id body, out CharacterState character)
        {
            using Pin world = Pin();
            character = default;
            if (body.IsNone) return false;
            fixed (CharacterState* state = &character)
            {
                return Native.Found(Native.pawl_world_character(world, body, state, Native.Size<CharacterState>()));
            }
        }

        /// <summary>A body's shapes.</summary>
        public Results<ShapeState> Shapes(Id body)
        {
            using Pin world = Pin();
            NativeShape* shapes;
            nuint count;
            Native.Check(Native.pawl_world_shapes(world, body, Native.Size<NativeShape>(), &shapes, &count));
            return ShapeState.List(Arena, shapes, count);
        }

        /// <summary>What a body touched in the last step, by the other body and then by shapes.</summary>
        public Results<Contact> ContactsOf(Id body)
        {
            using Pin world = Pin();
            Contact* contacts;
            nuint count;
            Native.Check(Native.pawl_world_contacts_of(world, body, Native.Size<Contact>(), &contacts, &count));
            return Arena.List(contacts, count);
        }

        /// <summary>A point of the world in a body's own frame, with the same bits on every platform.</summary>
        public Point LocalPoint(Id body, Point point)
        {
            using Pin world = Pin();
            Point local;
            Native.Check(Native.pawl_world_local_point(world, body, point, &local));
            return local;
        }

        /// <summary>The reverse of <see cref="LocalPoint"/>.</summary>
        public Point WorldPoint(Id body, Point local)
        {
            using Pin world = Pin();
            Point point;
            Native.Check(Native.pawl_world_world_point(world, body, local, &point));
            return point;
        }

        /// <summary>A joint's state.</summary>
        public JointState Joint(Id id)
        {
            using Pin world = Pin();
            JointState joint;
            Native.Check(Native.pawl_world_joint(world, id, &joint, Native.Size<JointState>()));
            return joint;
        }

        /// <summary>The ids of a body's joints, in order.</summary>
        public Results<Id> JointsOf(Id body)
        {
            using Pin world = Pin();
            Id* ids;
            nuint count;
            Native.Check(Native.pawl_world_joints_of(world, body, &ids, &count));
            return Arena.List(ids, count);
        }

        /// <summary>A belt's way around its pulleys.</summary>
        public Results<BeltArc> Belt(Id link)
        {
            using Pin world = Pin();
            BeltArc* arcs;
            nuint count;
            Native.Check(Native.pawl_world_belt(world, link, Native.Size<BeltArc>(), &arcs, &count));
            return Arena.List(arcs, count);
        }

        /// <summary>All the values on a body or joint, by key.</summary>
        public Results<Datum> Data(Id id)
        {
            using Pin world = Pin();
            NativeDatum* data;
            nuint count;
            Native.Check(Native.pawl_world_data(world, id, Native.Size<NativeDatum>(), &data, &count));
            return Datum.List(Arena, data, count);
        }

        /// <summary>One value on a body or joint, which is of <see cref="DatumType.None"/> if it is not set.</summary>
        public Datum Data(Id id, ReadOnlySpan<char> key)
        {
            using Pin world = Pin();
            using var arguments = Arguments.Begin();
            NativeDatum datum;
            Native.Check(Native.pawl_world_datum(world, id, arguments.Text(key), &datum, Native.Size<NativeDatum>()));
            return Datum.List(Arena, &datum, 1)[0];
        }

        /// <summary>Every player that the world remembers, present or not.</summary>
        public Results<PlayerState> Players()
        {
            using Pin world = Pin();
            NativePlayer* players;
            nuint count;
            Native.Check(Native.pawl_world_players(world, Native.Size<NativePlayer>(), &players, &count));
            return PlayerState.List(Arena, players, count);
        }

        /// <summary>The keys of the game state.</summary>
        public Results<Utf8Text> Keys()
        {
            using Pin world = Pin();
            nint* keys;
            nuint count;
            Native.Check(Native.pawl_world_keys(world, &keys, &count));
            return Arena.List(
                keys, count, (arena, key) => arena.KeepText(key), (lease, at) => lease.Text(lease.At<nint>(at)));
        }

        /// <summary>A value of the game state. A key that is not set has no bytes.</summary>
        public Results<byte> Value(ReadOnlySpan<char> key)
        {
            using Pin world = Pin();
            using var arguments = Arguments.Begin();
            byte* bytes;
            nuint count;
            Native.Check(Native.pawl_world_value(world, arguments.Text(key), &bytes, &count));
            return Arena.List(bytes, count);
        }

        /// <summary>Every setting of a body, joint, part or link, as the JSON of a scene.</summary>
        public string Definition(Id id, EntityKind kind = EntityKind.Body)
        {
            using Pin world = Pin();
            nint json;
            Native.Check(Native.pawl_world_definition(world, (int)kind, id, &json));
            return Native.String(json);
        }

        /// <summary>The assembly around a body, as the "blueprint" of a place_blueprint command.</summary>
        public string Blueprint(Id body)
        {
            using Pin world = Pin();
            nint json;
            Native.Check(Native.pawl_world_blueprint(world, body, &json));
            return Native.String(json);
        }

        /// <summary>
        /// What players may build, as the "rules" of a set_build_rules command, or "null" for anything.
        /// </summary>
        public string BuildRules()
        {
            using Pin world = Pin();
            nint json;
            Native.Check(Native.pawl_world_build_rules(world, &json));
            return Native.String(json);
        }

        /// <summary>
        /// A compressed, checksummed and portable copy, for <see cref="LocalWorld.Restore(ReadOnlySpan{byte})"/>.
        /// </summary>
        public byte[] Save()
        {
            using Pin world = Pin();
            byte* bytes;
            nuint size;
            Native.Check(Native.pawl_world_save(world, &bytes, &size));
            return new ReadOnlySpan<byte>(bytes, checked((int)size)).ToArray();
        }

        /// <summary>
        /// Copies it in memory, to roll back to. Used again with the same world, a checkpoint takes only what differs.
        /// </summary>
        public void Save(Checkpoint checkpoint)
        {
            using Pin world = Pin();
            using Pin copy = Checkpoint.Pin(checkpoint);
            Native.Check(Native.pawl_world_save_checkpoint(world, copy));
        }

        /// <summary>
        /// A copy of your own, to play on from here. That of a <see cref="LocalWorld"/> has its rules and its queue.
        /// </summary>
        public LocalWorld Clone()
        {
            using Pin world = Pin();
            nint copy;
            Native.Check(Native.pawl_world_clone(world, &copy));
            return LocalWorld.Adopt(copy, (this as LocalWorld)?.Rules);
        }

        internal Pin Pin()
        {
            if (owner != null) return owner.Pin(pointer);
            if (borrowingThread == Environment.CurrentManagedThreadId) return new Pin(null, pointer);
            throw new InvalidOperationException(
                "This world or game was lent to a callback, and can be used only within it, on its thread.");
        }

        internal void Lend(nint world)
        {
            pointer = world;
            borrowingThread = Environment.CurrentManagedThreadId;
        }

        internal void TakeBack()
        {
            borrowingThread = 0;
            Arena.Expire();
        }

        internal Results<Notice> LastNotices()
        {
            using Pin world = Pin();
            NativeNotice* notices;
            nuint count;
            Native.Check(Native.pawl_world_notices(world, Native.Size<NativeNotice>(), &notices, &count));
            return Notice.List(Arena, notices, count);
        }
    }
}
