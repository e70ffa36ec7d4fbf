// The structs of the C headers, member for member; those say what each means. Some have longer names here, to keep
// clear of System.Action and of the engines' own Input, Event and Key.
using System;
using System.Runtime.InteropServices;

namespace Npcd
{
    public struct Vec3
    {
        public float X, Y, Z;

        public Vec3(float x, float y, float z)
        {
            X = x;
            Y = y;
            Z = z;
        }
    }

    public struct Centimetres
    {
        public int X, Y, Z;
    }

    public struct GaitSpeeds
    {
        public float Walk, Run, Crouch;
    }

    public struct Id : IEquatable<Id>
    {
        public uint Slot, Generation;

        public bool IsNobody => Generation == 0;

        public bool Equals(Id other) => Slot == other.Slot && Generation == other.Generation;

        public override bool Equals(object other) => other is Id && Equals((Id)other);

        public override int GetHashCode() => unchecked((int)(Slot ^ (Generation << 20)));
    }

    public struct Motion
    {
        public Centimetres PositionCm, VelocityCmS;
        public uint Tick;
    }

    public struct EntityAction
    {
        public uint Name, Tick, Ticks, Repeats;
        public Outcome Outcome;
        public uint Item;
        public Id Target;
    }

    /// <summary>Motion, Facing and HeadTurn are the wire's, in npcd's axes. Draw from a Sample instead.</summary>
    public struct Entity
    {
        public uint Slot, Generation, Archetype;
        public Motion Motion;
        public uint Facing, State;
        public Gait Gait;
        public Link Link;
        public uint HeadTurn, Health, MaxHealth;
        public Id Target;
        public EntityAction Action;
        public uint Wielded;

        public Id Id => new Id { Slot = Slot, Generation = Generation };

        public bool IsDead => MaxHealth > 0 && Health == 0;
    }

    public struct Sample
    {
        public Entity Entity;
        public Vec3 Position, Velocity;
        public float Yaw, LookYaw, ActionS;
        internal uint isAvatar;

        public bool IsAvatar => isAvatar != 0;
    }

    public struct PlayerInput
    {
        public float MoveX, MoveZ, Yaw;
        public Gait Gait;
    }

    public struct Deed
    {
        public DeedKind Kind;
        public Id Target;
        public Vec3 Point;
        public uint Item, Number;
        public ulong SeenTick;
    }

    public struct GameEvent
    {
        public ulong Tick;
        public EventKind Kind;
        public uint Name;
        public Id Actor, Subject;
        public Vec3 Position;
        public float Amount;
    }

    public struct Fixture
    {
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 64)]
        internal byte[] name;
        public uint State, Item;
        public Vec3 Base, Size;
        public float Yaw, Radius, Intensity;

        public string Name => Utf8.Decode(name);
    }

    public struct ItemStack
    {
        public uint Item, Count, Loaded, Magazine;
        public float Range;
    }

    public struct KeyValue
    {
        public uint Name;
        public KeyType Type;
        public double Number;
        public Id Entity;
        public Vec3 Position;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 64)]
        internal byte[] text;

        public string Text => Utf8.Decode(text);
    }

    public struct Body
    {
        public GaitSpeeds SpeedMS;
        public float AccelerationMS2, RadiusM;
    }

    public struct SessionStats
    {
        public ulong Snapshots, SnapshotsMissed, SnapshotsLate, Malformed, Forged;
        public ulong ChecksMade, Desyncs, EventsMissed, Reconnections;
        public float ResponseS, JitterS, DelayS, CorrectionM;
        public ulong Responses;
        public float LastResponseS;
    }

    internal struct Command
    {
        public IntPtr Name, Text;
        public Id Target;
        public Vec3 Point;
        public float Amount;
    }

    internal struct Options
    {
        public IntPtr Token, ServerKey, GameVersion;
        public float MaxDelayS;
    }
}
