#nullable enable
using System.Runtime.InteropServices;

namespace Pawl.Interop
{
    // The C structs that hold pointers, or that the package shows in another form. A pointer is an nint,
    // since a kept copy holds an offset into its arena there.
    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeOptions
    {
        public nint Room;
        public nint Ticket;
        public nint Player;
        public nint View;
        public nint JournalFile;
        public nint TlsCaFile;
        public nint TlsServerName;
        public nint OnTick;
        public nint OnTickContext;
        public long ReconnectForMicros;
        public long ConnectTimeoutMicros;
        public ulong MaxQueuedCommands;
        public ulong MaxQueuedBytes;
        public int Feed;
        public int Role;
        public uint Team;
        public int Tls;
        public int Predict;
        public uint RollbackTicks;
        public uint MinInputDelayTicks;
        public uint MaxInputDelayTicks;
        public uint MaxPredictedTicks;
        public uint MaxTicksPerPoll;
        public int KeepPoses;
        public int FinishInputOnPoll;
        public nint BeforeStep;
        public nint BeforeStepContext;
        public float SmoothingTicks;
        public float SnapMeters;
        public int RoomRules;
        public uint Reserved;
        public int NoLane;
        public uint Reserved2;
        public uint AimFractionBits;
        public int NoIdleBatches;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeStatus
    {
        public int Phase;
        public uint Player;
        public int Role;
        public uint TickRate;
        public int Pacing;
        public int RoomState;
        public double Progress;
        public ulong Tick;
        public ulong RoomTick;
        public ulong DurableTick;
        public ulong InputTick;
        public ulong InputDelayTicks;
        public long RoundTripMicros;
        public ulong QueuedCommands;
        public ulong QueuedBytes;
        public ulong ReceivedBytes;
        public ulong Rollbacks;
        public ulong Desyncs;
        public nint RoomMessage;
        public nint JournalFailure;
        public nint RulesError;
        public int LaneInUse;
        public uint Reserved;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeNotice
    {
        public int Kind;
        public int Code;
        public ulong Tick;
        public ulong Command;
        public ulong Prediction;
        public ulong ServerHash, ReplicaHash;
        public nint Message;
        public nint Reason;
        public nint Name;
        public nint Field;
        public nint Address;
        public nint Created;
        public nuint CreatedCount;
        public nint Data;
        public nuint DataSize;
        public Id Subject, BodyA, BodyB;
        public uint ShapeA, ShapeB;
        public Point Point;
        public Vec2 Normal;
        public float Force, Torque, Speed;
        public int Event;
        public int Certainty;
        public int Entity;
        public uint Player;
        public uint Channel;
        public uint Operation;
        public int Resumed, Retrying, Revised, Removed;
        public uint Reserved;
        public nint Tag;
        public double Value;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeShape
    {
        public nint Vertices;
        public nuint VertexCount;
        public int Type;
        public uint Number;
        public Vec2 Center, HalfExtents, A, B;
        public float Radius, Angle;
        public int Loop, Sensor;
        public uint Category, Mask;
        public int OneWay, TwoSided;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativePlayer
    {
        public nint Name;
        public uint Id;
        public uint Team;
        public int Role;
        public int Present;
        public uint Buttons, Pressed;
        public Point Aim;
        public nint InputData;
        public nuint InputDataSize;
        public nint Controls;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeDatum
    {
        public nint Key;
        public nint Text;
        public long Integer;
        public double Real;
        public Id Id;
        public int Type;
        public int Boolean;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeEntity
    {
        public nint Name;
        public nint Tag;
        public int Entity, Type;
        public uint Owner;
        public uint Reserved;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeFilter
    {
        public uint Mask;
        public int Sensors;
        public Id IgnoreBody;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeQueryFilter
    {
        public uint Mask;
        public int Sensors;
        public Id IgnoreBody;
        public int SkipOneWay;
        public uint Reserved;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeShapeDef
    {
        public nint Vertices;
        public nuint VertexCount;
        public int Type;
        public float Radius;
        public Vec2 Center, HalfExtents, A, B;
        public float Angle;
        public float Density, Friction, Restitution, RollingResistance, SurfaceSpeed;
        public uint Category, Mask;
        public int Group;
        public int Loop, TwoSided;
        public int Sensor, OneWay;
        public uint Reserved;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeCharacterDef
    {
        public float Speed, Acceleration, AirControl, AirBraking;
        public float JumpSpeed, MaxSlope, StepHeight, CoyoteTime, JumpBuffer;
        public float SlipperyFriction, JumpCut, SwimSpeed;
        public uint Player, MoveChannel, JumpButton, DropButton;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeBodyDef
    {
        public nint Name;
        public nint Tag;
        public nint Character;
        public nuint CharacterSize;
        public nint Data;
        public nuint DatumSize, DataCount;
        public Id Id;
        public Point Position;
        public double Angle;
        public Vec2 Velocity;
        public float Spin;
        public int Type;
        public uint Owner;
        public float Mass, Inertia;
        public float LinearDamping, AngularDamping, GravityScale;
        public int FixedRotation, Bullet, Asleep, Disabled;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeJointDef
    {
        public nint Name;
        public nint Tag;
        public nint BodyAName;
        public nint BodyBName;
        public Id Id, BodyA, BodyB;
        public Point Anchor;
        public Point AnchorA, AnchorB;
        public Point Target;
        public double Length, ReferenceAngle;
        public double Ratio;
        public int Type;
        public uint Owner;
        public int HasAnchor, HasLength, HasReferenceAngle;
        public int ConnectedCollision, Attachment;
        public int EnableLimit, EnableMotor, EnableSpring;
        public Vec2 Axis;
        public float Lower, Upper;
        public float MotorSpeed, MaxMotorEffort;
        public float SpringHertz, SpringDampingRatio, SpringOffset;
        public float MinLength, MaxLength;
        public float MaxForce, MaxTorque;
        public float BreakForce, BreakTorque;
        public float LinearSpringHertz, LinearSpringDampingRatio;
        public float AngularSpringHertz, AngularSpringDampingRatio;
        public uint Reserved;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeInput
    {
        public nint Controls;
        public nuint ControlCount;
        public nint Data;
        public nuint DataSize;
        public Point Aim;
        public uint Buttons;
        public uint Presses;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeReplayInfo
    {
        public ulong FirstTick, LastTick, Tick;
        public nint Fault;
        public uint TickRate;
        public int Checkable;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeRoomStatus
    {
        public nint Name;
        public nint Message;
        public nint Result;
        public nint JournalFailure;
        public ulong Tick;
        public ulong Hash;
        public int State;
        public int Pacing;
        public uint TickRate;
        public uint Clients;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeOfflineOptions
    {
        public nint Scene;
        public nint SceneName;
        public nint Rules;
        public nint RulesName;
        public nint GameSettings;
        public nint JournalFile;
        public nint BeforeStep;
        public nint BeforeStepContext;
        public nint Veto;
        public nint VetoContext;
        public nint Log;
        public nint LogContext;
        public int LogLevel;
        public uint TickRate;
        public int Paused;
        public int ManualClock;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeServerOptions
    {
        public nint Host;
        public nint DataFolder;
        public nint Scene;
        public nint SceneName;
        public nint Rules;
        public nint RulesName;
        public nint GameSettings;
        public nint Secret;
        public nint AdminToken;
        public nint TlsCertificate;
        public nint TlsKey;
        public nint AllowedOrigins;
        public nint BeforeStep;
        public nint BeforeStepContext;
        public nint Veto;
        public nint VetoContext;
        public nint Log;
        public nint LogContext;
        public int LogLevel;
        public uint Port;
        public uint HttpPort;
        public uint Threads;
        public uint TickRate;
        public int Pacing;
        public int Paused;
        public int Insecure;
        public int NoLane;
        public uint MaxRooms;
        public uint MaxConnections;
        public uint CloseEmptyMillis;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeRoomOptions
    {
        public nint Scene;
        public nint SceneName;
        public nint Rules;
        public nint RulesName;
        public nint GameSettings;
        public uint TickRate;
        public int Pacing;
        public int Paused;
        public uint Reserved;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeTicketOptions
    {
        public nint Room;
        public nint Player;
        public long ValidSeconds;
        public uint Team;
        public int Role;
    }
}
