// The enums of the C headers, which say what each value means.
namespace Npcd
{
    public enum Status : uint { Connecting, Playing, Closed, Reconnecting }

    public enum CloseCode : uint
    {
        Unknown, WrongVersion, Full, ShuttingDown, NoHello, WrongGameVersion, BadToken, Encryption,
        TooManyConnections, TooFast, BadMessage, TooLate, Replaced, Kicked, MatchOver,
        NoAnswer = 100, Lost, NotAuthentic, Local,
    }

    public enum NameList : uint { Archetype, State, Key, Action, Item, Line, Refusal }

    public enum Gait : uint { Walk, Run, Crouch }

    public enum Link : uint { OnFoot, Jump, Ladder, Drop, Lift, Teleport }

    public enum Outcome : uint { Pending, Done, Hit, Missed, Failed, Interrupted }

    public enum FixtureKind : uint { Doors, Obstacles, Lights, GroundItems, Usables }

    public enum DoorState : uint { Open, Closed, Locked }

    public enum EventKind : uint { Noise = 1, Hit, Death, Bark, Miss, Thrown, Refusal, Speech, GameEvent }

    public enum DeedKind : uint
    {
        Attack = 1, Takedown, Aim, Reload, Dodge, Throw, PickUp, DropItem, UseItem, Use, UseDoor,
    }

    public enum KeyType : uint { Absent, Bool, Integer, Number, Meter, Entity, Position, Text }
}
