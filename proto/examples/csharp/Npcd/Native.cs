using System;
using System.Runtime.InteropServices;

namespace Npcd
{
    /// <summary>The C functions that Client uses.</summary>
    internal static class Native
    {
        const string Library = "npcd_client";
        const CallingConvention Cdecl = CallingConvention.Cdecl;

        [UnmanagedFunctionPointer(Cdecl)]
        public delegate void Collide(IntPtr context, ref Vec3 from, ref Vec3 to);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr npcd_client_connect(byte[] host, ushort port, ref Options options);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void npcd_client_destroy(IntPtr client);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr npcd_client_session(IntPtr client);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status npcd_client_poll(IntPtr client);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void npcd_client_send_input(IntPtr client, ref PlayerInput input);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void npcd_client_reconnect(IntPtr client);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr npcd_session_stats(IntPtr session);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern CloseCode npcd_session_close_code(IntPtr session);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr npcd_session_close_reason(IntPtr session);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr npcd_session_redirect(IntPtr session);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern float npcd_session_closing_s(IntPtr session);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern uint npcd_session_sample(IntPtr session, [Out] Sample[] samples, uint capacity);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void npcd_session_predict(IntPtr session, Collide collide, IntPtr context);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr npcd_session_body(IntPtr session);

        [DllImport(Library, CallingConvention = Cdecl)]
        [return: MarshalAs(UnmanagedType.I1)]
        public static extern bool npcd_session_do(IntPtr session, ref Deed deed);

        [DllImport(Library, CallingConvention = Cdecl)]
        [return: MarshalAs(UnmanagedType.I1)]
        public static extern bool npcd_session_next_event(IntPtr session, out GameEvent next);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr npcd_session_event_label(IntPtr session);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr npcd_session_event_text(IntPtr session);

        [DllImport(Library, CallingConvention = Cdecl)]
        [return: MarshalAs(UnmanagedType.I1)]
        public static extern bool npcd_session_command(IntPtr session, ref Command command);

        [DllImport(Library, CallingConvention = Cdecl)]
        [return: MarshalAs(UnmanagedType.I1)]
        public static extern bool npcd_session_talk(IntPtr session, ref Id npc, byte[] text);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr npcd_session_name(IntPtr session, NameList list, uint number);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr npcd_session_avatar_id(IntPtr session);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr npcd_session_inventory(IntPtr session, out uint count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr npcd_session_fixtures(IntPtr session, FixtureKind kind, out uint count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr npcd_session_find(IntPtr session, uint slot, uint generation);

        [DllImport(Library, CallingConvention = Cdecl)]
        [return: MarshalAs(UnmanagedType.I1)]
        public static extern bool npcd_session_key(IntPtr session, IntPtr entity, byte[] name, out KeyValue key);

        [DllImport(Library, CallingConvention = Cdecl)]
        [return: MarshalAs(UnmanagedType.I1)]
        public static extern bool npcd_session_world_key(IntPtr session, byte[] name, out KeyValue key);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern uint npcd_session_tick_rate(IntPtr session);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern float npcd_session_hour(IntPtr session);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void npcd_session_request_check(IntPtr session);
    }

    /// <summary>Unity's IL2CPP lets C call only a static method that has an attribute of this name.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type)
        {
        }
    }
}
