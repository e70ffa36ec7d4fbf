// Joins a server, runs east for two seconds, and prints what it sees in Unity's axes.
//
//   mono Walk.exe [HOST [PORT [SERVER_KEY]]]    with any token in the variable NPCD_TOKEN
using System;
using System.Threading;
using Npcd;

static class Walk
{
    const int FrameMs = 16;
    const int Frames = 125;

    static int Main(string[] args)
    {
        string host = args.Length > 0 ? args[0] : "127.0.0.1";
        ushort port = args.Length > 1 ? ushort.Parse(args[1]) : (ushort)7777;
        string serverKey = args.Length > 2 ? args[2] : null;
        string token = Environment.GetEnvironmentVariable("NPCD_TOKEN");
        using (var client = new Client(Axes.Unity, host, port, token, serverKey))
        {
            client.Predict();
            if (!Play(client))
            {
                Console.Error.WriteLine(client.CloseReason);
                return 1;
            }
            PrintView(client);
            return 0;
        }
    }

    static bool Play(Client client)
    {
        for (int frame = 0; frame < Frames;)
        {
            Status status = client.Poll();
            if (status == Status.Closed)
                return false;
            if (status == Status.Playing)
                frame++;

            client.SendInput(new PlayerInput { MoveX = -1, Yaw = 270, Gait = Gait.Run });
            Thread.Sleep(FrameMs);
        }
        return true;
    }

    static void PrintView(Client client)
    {
        var samples = new Sample[Client.MaxInView];
        int count = client.Sample(samples);
        for (int i = 0; i < count; i++)
        {
            Sample it = samples[i];
            string who = it.IsAvatar ? "you" : client.Name(NameList.Archetype, it.Entity.Archetype);
            string state = client.Name(NameList.State, it.Entity.State);
            Vec3 at = it.Position;
            Console.WriteLine($"{who} at {at.X:F1} {at.Y:F1} {at.Z:F1} facing {it.Yaw:F0}: {state}");
        }
    }
}
