using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Npcd
{
    /// <summary>Where a body that goes from one place towards another, sliding along walls, ends up.</summary>
    public delegate Vec3 Collide(Vec3 from, Vec3 to);

    /// <summary>
    /// A connection to npcd, for one thread at a time. In each frame Poll it, SendInput, and draw its samples. Places,
    /// directions and yaws go in and come out in the engine's axes. All that it returns is a copy. Dispose of it to leave.
    /// </summary>
    public sealed class Client : IDisposable
    {
        public const int MaxInView = 2048;

        // C holds a pointer to this, so it must never be collected.
        static readonly Native.Collide CollideFromC = OnCollide;

        readonly Axes axes;
        IntPtr handle;
        GCHandle self;
        Collide collide;
        ExceptionDispatchInfo collideFailure;

        /// <summary>A failure to connect does not throw: Poll gives Closed, and CloseReason says why.</summary>
        public Client(Axes axes, string host, ushort port, string token = null, string serverKey = null,
                      string gameVersion = null, float maxDelayS = 0)
        {
            this.axes = axes;
            var options = new Options
            {
                Token = Utf8.Allocate(token),
                ServerKey = Utf8.Allocate(serverKey),
                GameVersion = Utf8.Allocate(gameVersion),
                MaxDelayS = maxDelayS,
            };
            try
            {
                handle = Native.npcd_client_connect(Utf8.Encode(host), port, ref options);
            }
            finally
            {
                Marshal.FreeHGlobal(options.Token);
                Marshal.FreeHGlobal(options.ServerKey);
                Marshal.FreeHGlobal(options.GameVersion);
            }
            if (handle == IntPtr.Zero)
                throw new OutOfMemoryException();
        }

        public CloseCode CloseCode => Native.npcd_session_close_code(Session);
        public string CloseReason => Utf8.Decode(Native.npcd_session_close_reason(Session));
        public string Redirect => Utf8.Decode(Native.npcd_session_redirect(Session));
        public float ClosingSeconds => Native.npcd_session_closing_s(Session);
        public SessionStats Stats => Marshal.PtrToStructure<SessionStats>(Native.npcd_session_stats(Session));
        public Body Body => Marshal.PtrToStructure<Body>(Native.npcd_session_body(Session));
        public Id AvatarId => Marshal.PtrToStructure<Id>(Native.npcd_session_avatar_id(Session));
        public uint TickRate => Native.npcd_session_tick_rate(Session);
        public float Hour => Native.npcd_session_hour(Session);

        IntPtr Handle
        {
            get
            {
                if (handle == IntPtr.Zero)
                    throw new ObjectDisposedException(nameof(Client));
                return handle;
            }
        }

        IntPtr Session => Native.npcd_client_session(Handle);

        public void Dispose()
        {
            Native.npcd_client_destroy(handle);
            handle = IntPtr.Zero;
            if (self.IsAllocated)
                self.Free();
        }

        public Status Poll()
        {
            Status status = Native.npcd_client_poll(Handle);
            ThrowAnyCollideFailure();
            return status;
        }

        public void SendInput(PlayerInput input)
        {
            input.MoveX = axes.Convert(new Vec3(input.MoveX, 0, input.MoveZ)).X;
            input.Yaw = axes.YawFromEngine(input.Yaw);
            Native.npcd_client_send_input(Handle, ref input);
            ThrowAnyCollideFailure();
        }

        /// <summary>False unless playing, or while too many deeds are still on their way.</summary>
        public bool Do(Deed deed)
        {
            deed.Point = axes.Convert(deed.Point);
            return Native.npcd_session_do(Session, ref deed);
        }

        /// <summary>One of the game's own. False unless playing, if a text is too long, or while too many wait.</summary>
        public bool SendCommand(string name, Id target = default(Id), Vec3 point = default(Vec3), float amount = 0,
                                string text = null)
        {
            IntPtr session = Session;
            var command = new Command
            {
                Name = Utf8.Allocate(name),
                Text = Utf8.Allocate(text),
                Target = target,
                Point = axes.Convert(point),
                Amount = amount,
            };
            try
            {
                return Native.npcd_session_command(session, ref command);
            }
            finally
            {
                Marshal.FreeHGlobal(command.Name);
                Marshal.FreeHGlobal(command.Text);
            }
        }

        /// <summary>The same for words to an NPC that has a persona. Its Speech, or a Refusal, follows.</summary>
        public bool Talk(Id npc, string text) => Native.npcd_session_talk(Session, ref npc, Utf8.Encode(text));

        /// <summary>Makes the avatar answer to input at once. Poll and SendInput call the collider, if any.</summary>
        public void Predict(Collide collider = null)
        {
            IntPtr session = Session;
            collide = collider;
            if (!self.IsAllocated)
                self = GCHandle.Alloc(this);
            Native.npcd_session_predict(session, collider == null ? null : CollideFromC, GCHandle.ToIntPtr(self));
        }

        /// <summary>Fills in everyone in view, as far as there is room, and returns how many.</summary>
        public int Sample(Sample[] samples)
        {
            int count = (int)Native.npcd_session_sample(Session, samples, (uint)samples.Length);
            for (int i = 0; i < count; i++)
            {
                samples[i].Position = axes.Convert(samples[i].Position);
                samples[i].Velocity = axes.Convert(samples[i].Velocity);
                samples[i].Yaw = axes.YawToEngine(samples[i].Yaw);
                samples[i].LookYaw = axes.YawToEngine(samples[i].LookYaw);
            }
            return count;
        }

        public bool NextEvent(out GameEvent next)
        {
            bool isThere = Native.npcd_session_next_event(Session, out next);
            next.Position = axes.Convert(next.Position);
            return isThere;
        }

        /// <summary>The words of the event that NextEvent last gave. Each may be empty.</summary>
        public string EventLabel => Utf8.Decode(Native.npcd_session_event_label(Session));
        public string EventText => Utf8.Decode(Native.npcd_session_event_text(Session));

        public string Name(NameList list, uint number) => Utf8.Decode(Native.npcd_session_name(Session, list, number));

        /// <summary>Of an Item or Wielded member. Empty for none.</summary>
        public string ItemName(uint item) => item == 0 ? "" : Name(NameList.Item, item - 1);

        /// <summary>A replicated key or a meter. All zero if it is absent, or the entity is out of view.</summary>
        public KeyValue Key(Id id, string name)
        {
            IntPtr entity = Native.npcd_session_find(Session, id.Slot, id.Generation);
            KeyValue key;
            Native.npcd_session_key(Session, entity, Utf8.Encode(name), out key);
            return InEngineAxes(key);
        }

        public KeyValue WorldKey(string name)
        {
            KeyValue key;
            Native.npcd_session_world_key(Session, Utf8.Encode(name), out key);
            return InEngineAxes(key);
        }

        public ItemStack[] Inventory()
        {
            uint count;
            IntPtr first = Native.npcd_session_inventory(Session, out count);
            return ReadArray<ItemStack>(first, count);
        }

        /// <summary>All of one kind, by number.</summary>
        public Fixture[] Fixtures(FixtureKind kind)
        {
            uint count;
            IntPtr first = Native.npcd_session_fixtures(Session, kind, out count);
            Fixture[] fixtures = ReadArray<Fixture>(first, count);
            for (int i = 0; i < fixtures.Length; i++)
            {
                fixtures[i].Base = axes.Convert(fixtures[i].Base);
                fixtures[i].Yaw = axes.YawToEngine(fixtures[i].Yaw);
            }
            return fixtures;
        }

        /// <summary>Makes a new connection to the same avatar, as when the device has changed networks.</summary>
        public void Reconnect() => Native.npcd_client_reconnect(Handle);

        /// <summary>Asks the server for a checksum of what is in view. The result shows in Stats.</summary>
        public void RequestCheck() => Native.npcd_session_request_check(Session);

        KeyValue InEngineAxes(KeyValue key)
        {
            key.Position = axes.Convert(key.Position);
            return key;
        }

        static T[] ReadArray<T>(IntPtr first, uint count)
        {
            var items = new T[count];
            for (int i = 0; i < items.Length; i++)
                items[i] = Marshal.PtrToStructure<T>(first + i * Marshal.SizeOf<T>());
            return items;
        }

        // An exception must not unwind through C, so it is kept until the library has returned.
        [MonoPInvokeCallback(typeof(Native.Collide))]
        static void OnCollide(IntPtr context, ref Vec3 from, ref Vec3 to)
        {
            var client = (Client)GCHandle.FromIntPtr(context).Target;
            try
            {
                to = client.axes.Convert(client.collide(client.axes.Convert(from), client.axes.Convert(to)));
            }
            catch (Exception failure)
            {
                client.collideFailure = ExceptionDispatchInfo.Capture(failure);
            }
        }

        void ThrowAnyCollideFailure()
        {
            ExceptionDispatchInfo failure = collideFailure;
            collideFailure = null;
            failure?.Throw();
        }
    }
}
