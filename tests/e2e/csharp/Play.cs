// Plays in one engine's axes, and prints what it is told, a line for each thing.
//
//   mono Play.exe PORT AXES EAST_X EAST_YAW
using System;
using System.Linq;
using System.Threading;
using Npcd;

class Play
{
    const int MostFrames = 5000;

    readonly Sample[] samples = new Sample[Client.MaxInView];
    Client client;
    PlayerInput input;
    int count;

    static void Main(string[] args)
    {
        var axes = (Axes)typeof(Axes).GetField(args[1]).GetValue(null);
        using (var client = new Client(axes, "127.0.0.1", ushort.Parse(args[0]), gameVersion: "bêta"))
        {
            var play = new Play { client = client };
            play.input.Yaw = float.Parse(args[3]);
            play.Look();
            play.Throw(float.Parse(args[2]));
            play.Talk();
            play.Walk(float.Parse(args[2]));
            play.Fail();
        }
    }

    Sample Avatar => samples.Take(count).First(it => it.IsAvatar);

    static void Print(string label, Vec3 vector) => Console.WriteLine($"{label} {vector.X} {vector.Y} {vector.Z}");

    void Until(Func<bool> isDone)
    {
        for (int frame = 0; !isDone(); frame++)
        {
            if (client.Poll() == Status.Closed || frame == MostFrames)
                throw new TimeoutException(client.CloseReason);
            client.SendInput(input);
            count = client.Sample(samples);
            Thread.Sleep(10);
        }
    }

    void Look()
    {
        Until(() => count == 2 && client.Stats.Snapshots > 20);
        client.RequestCheck();
        Until(() => client.Stats.ChecksMade > 0);

        Sample statue = samples.Take(count).First(it => !it.IsAvatar);
        Fixture door = client.Fixtures(FixtureKind.Doors)[1];
        Print("statue", statue.Position);
        Print("home", client.Key(statue.Entity.Id, "home").Position);
        Print("door", door.Base);
        Console.WriteLine($"yaws {statue.Yaw} {statue.LookYaw} {door.Yaw}");
        Console.WriteLine($"words {door.Name} {(DoorState)door.State} {client.WorldKey("weather").Text} " +
                          $"{client.ItemName(client.Inventory()[0].Item)} {client.Body.SpeedMS.Run} " +
                          $"{client.TickRate} {client.Stats.Desyncs} {client.AvatarId.Equals(Avatar.Entity.Id)}");
    }

    void Throw(float eastX)
    {
        var thrown = new GameEvent();
        client.Do(new Deed { Kind = DeedKind.Throw, Point = new Vec3(43 * eastX, 0, 45) });
        Until(() => client.NextEvent(out thrown) && thrown.Kind == EventKind.Thrown);
        Print("stone", thrown.Position);
        Console.WriteLine($"facing {Avatar.Entity.Facing}");
    }

    void Talk()
    {
        var answer = new GameEvent();
        client.SendCommand("wave", text: "hello");
        Until(() => client.NextEvent(out answer) && answer.Kind == EventKind.Refusal);
        client.Talk(samples.Take(count).First(it => !it.IsAvatar).Entity.Id, "Ça va?");
        Until(() => client.NextEvent(out answer) && answer.Kind == EventKind.Speech);
        Console.WriteLine($"speech {client.EventText} [{client.EventLabel}]");
    }

    void Walk(float eastX)
    {
        var aim = new Vec3();
        client.Predict((from, to) => aim = to);
        GC.Collect();
        input.MoveX = eastX;
        Until(() => Avatar.Entity.Motion.VelocityCmS.X > 190 && aim.Z != 0);
        Print("aim", aim);
        Print("velocity", Avatar.Velocity);
    }

    void Fail()
    {
        client.Predict((from, to) => { throw new ArithmeticException("caught"); });
        try
        {
            Until(() => false);
        }
        catch (ArithmeticException failure)
        {
            Console.WriteLine($"failure {failure.Message}");
        }
    }
}
