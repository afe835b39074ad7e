#nullable enable
using System;
using Pawl.Interop;

namespace Pawl
{
    /// <summary>A command that has been queued.</summary>
    public readonly ref struct Submitted
    {
        internal Submitted(ulong command, Results<Id> created)
        {
            Command = command;
            Created = created;
        }

        /// <summary>The number that its reply will carry.</summary>
        public ulong Command { get; }

        /// <summary>The ids of its definitions, in order, once the client has connected.</summary>
        public Results<Id> Created { get; }
    }

    /// <summary>
    /// A connection to a room. It joins, verifies, predicts and reconnects by itself. Each frame, give it input, poll
    /// it and draw its poses. What it and its worlds return lasts until the next poll.
    /// </summary>
    public sealed unsafe class Client : IDisposable
    {
        private readonly Arena arena = new Arena();
        private readonly Handle handle;
        private readonly OfflineRoom? room;

        /// <summary>Connecting begins with the first poll.</summary>
        /// <param name="address">"host", "host:port" or "[IPv6]:port".</param>
        /// <param name="options">They are copied. Null takes the defaults.</param>
        public Client(string address, ClientOptions? options = null)
            : this(options, null, new Gate(), (arguments, given, client) =>
                Native.pawl_client_create(arguments.Text(address), given, Native.Size<NativeOptions>(), client))
        {
        }

        internal Client(ClientOptions? options, OfflineRoom? room, Gate gate, Creator create)
        {
            this.room = room;
            PawlLibrary.EnsureLoaded();
            options ??= new ClientOptions();
            var callbacks = new Callbacks(options.OnError) { Rules = options.Rules };
            if (options.OnTick is TickHandler onTick) callbacks.Tick = (tick, hash) => onTick(Confirmed!, tick, hash);
            nint client;
            try
            {
                using var arguments = Arguments.Begin();
                NativeOptions given = options.ToNative(arguments, callbacks);
                Native.Check(create(arguments, &given, &client));
            }
            catch
            {
                callbacks.Dispose();
                throw;
            }
            handle = new Handle(nameof(Client), client, Native.pawl_client_destroy, gate, callbacks);
            Confirmed = new World(handle, Native.pawl_client_confirmed(client), arena);
            Predicted = new World(handle, Native.pawl_client_predicted(client), arena);
        }

        internal delegate ErrorCode Creator(Arguments arguments, NativeOptions* options, nint* client);

        /// <summary>
        /// The world at the last verified tick. Before <see cref="NoticeKind.Loaded"/>, reading it gives
        /// <see cref="ErrorCode.NotFound"/>.
        /// </summary>
        public World Confirmed { get; }

        /// <summary>
        /// The world some ticks on, from which the poses come. Without prediction it is the confirmed one.
        /// </summary>
        public World Predicted { get; }

        /// <summary>How it is doing now.</summary>
        public ClientStatus Status
        {
            get
            {
                using Pin client = handle.Pin();
                NativeStatus status;
                Native.Check(Native.pawl_client_status(client, &status, Native.Size<NativeStatus>()));
                return new ClientStatus(arena, status);
            }
        }

        /// <summary>
        /// Sends what was submitted, takes in what has come, and gives the news in order. It never waits.
        /// </summary>
        public Results<Notice> Poll()
        {
            using Pin client = handle.Pin();
            arena.Expire();
            NativeNotice* notices;
            nuint count;
            Native.Check(Native.pawl_client_poll(client, Native.Size<NativeNotice>(), &notices, &count));
            // A game may hold only the client, and the collector would then close its room.
            GC.KeepAlive(room);
            return Notice.List(arena, notices, count);
        }

        /// <summary>
        /// For a program with no frame loop: sleeps until there may be something to poll for, 25 ms at most.
        /// </summary>
        public void Wait(TimeSpan timeout)
        {
            using Pin client = handle.Pin();
            Native.Check(Native.pawl_client_wait(client, Native.Micros(timeout)));
        }

        /// <summary>Every body, by id, interpolated to the time of the last poll.</summary>
        public Results<BodyPose> Poses()
        {
            using Pin client = handle.Pin();
            BodyPose* poses;
            nuint count;
            Native.Check(Native.pawl_client_poses(client, Native.Size<BodyPose>(), &poses, &count));
            return arena.List(poses, count);
        }

        /// <summary>Holds a control, from 0 to 15, at a value from -1 to 1, until it is set again.</summary>
        public void SetControl(int channel, float value)
        {
            using Pin client = handle.Pin();
            Native.Check(Native.pawl_client_set_control(client, (uint)channel, value));
        }

        /// <summary>
        /// Holds or releases a button, from 0 to 15. Going down is a press, which the room counts once.
        /// </summary>
        public void SetButton(int button, bool down)
        {
            using Pin client = handle.Pin();
            Native.Check(Native.pawl_client_set_button(client, (uint)button, Native.Bool(down)));
        }

        /// <summary>Holds an aim until it is set again.</summary>
        public void SetAim(Point aim)
        {
            using Pin client = handle.Pin();
            Native.Check(Native.pawl_client_set_aim(client, aim));
        }

        /// <summary>Holds up to 16 bytes until they are set again.</summary>
        public void SetInputData(ReadOnlySpan<byte> data)
        {
            using Pin client = handle.Pin();
            using var arguments = Arguments.Begin();
            Native.Check(Native.pawl_client_set_input_data(client, (byte*)arguments.Copy(data), (nuint)data.Length));
        }

        /// <summary>In a lockstep room: no more commands will come for this tick or those before it.</summary>
        public void FinishInput(ulong tick)
        {
            using Pin client = handle.Pin();
            Native.Check(Native.pawl_client_finish_input(client, tick));
        }

        /// <summary>
        /// Queues a copy of the batch as one command, for <paramref name="tick"/> or else the next. What the server
        /// refuses comes later, as the code of a <see cref="NoticeKind.Reply"/>.
        /// </summary>
        public Submitted Submit(Batch batch, ulong? tick = null)
        {
            using Pin client = handle.Pin();
            using Pin operations = Batch.Pin(batch);
            ulong command;
            Id* created;
            nuint count;
            Native.Check(Native.pawl_client_submit_batch(
                client, operations, tick ?? Native.NextTick, &command, &created, &count));
            return new Submitted(command, arena.List(created, count));
        }

        /// <summary>Queues one command, written as for <c>pawl send</c>, and gives the number of its reply.</summary>
        public ulong SubmitJson(ReadOnlySpan<char> json)
        {
            using Pin client = handle.Pin();
            using var arguments = Arguments.Begin();
            ulong command;
            Native.Check(Native.pawl_client_submit(client, arguments.Text(json), &command));
            return command;
        }

        /// <summary>The same from a FlatBuffer of the schema's Command, with no size prefix.</summary>
        public ulong SubmitEncoded(ReadOnlySpan<byte> bytes, ulong? tick = null)
        {
            using Pin client = handle.Pin();
            using var arguments = Arguments.Begin();
            ulong command;
            Native.Check(Native.pawl_client_submit_encoded(
                client, (byte*)arguments.Copy(bytes), (nuint)bytes.Length, tick ?? Native.NextTick, &command));
            return command;
        }

        /// <summary>
        /// For a definition that the same batch refers to. Use ids in the order in which they were made.
        /// </summary>
        public Id NewId()
        {
            using Pin client = handle.Pin();
            Id id;
            Native.Check(Native.pawl_client_new_id(client, &id));
            return id;
        }

        /// <summary>For every later connection: renew a ticket before it expires.</summary>
        public void SetTicket(string ticket)
        {
            using Pin client = handle.Pin();
            using var arguments = Arguments.Begin();
            Native.Check(Native.pawl_client_set_ticket(client, arguments.Text(ticket)));
        }

        /// <summary>Changes the fields of a viewer's view that it names, as in <c>{"rate_hertz": 30}</c>.</summary>
        public void SetView(ReadOnlySpan<char> json)
        {
            using Pin client = handle.Pin();
            using var arguments = Arguments.Begin();
            Native.Check(Native.pawl_client_set_view(client, arguments.Text(json)));
        }

        /// <summary>Leaves at the next poll, which gives <see cref="ErrorCode.IO"/> to unanswered commands.</summary>
        public void Close()
        {
            using Pin client = handle.Pin();
            Native.Check(Native.pawl_client_close(client));
        }

        /// <summary>Says goodbye, if the socket will take it at once, and frees the client.</summary>
        public void Dispose()
        {
            handle.Dispose();
            arena.Expire();
        }
    }
}
