using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Npcd
{
    /// <summary>The library's text is UTF-8. The runtime's own marshalling would use Windows' code page.</summary>
    internal static class Utf8
    {
        public static byte[] Encode(string text) => Encoding.UTF8.GetBytes(text + "\0");

        /// <summary>Free it with Marshal.FreeHGlobal.</summary>
        public static IntPtr Allocate(string text)
        {
            if (text == null)
                return IntPtr.Zero;
            byte[] bytes = Encode(text);
            IntPtr copy = Marshal.AllocHGlobal(bytes.Length);
            Marshal.Copy(bytes, 0, copy, bytes.Length);
            return copy;
        }

        public static string Decode(byte[] bytes)
        {
            if (bytes == null)
                return "";
            int end = Array.IndexOf(bytes, (byte)0);
            return Encoding.UTF8.GetString(bytes, 0, end < 0 ? bytes.Length : end);
        }

        public static string Decode(IntPtr text)
        {
            int length = 0;
            while (Marshal.ReadByte(text, length) != 0)
                length++;
            var bytes = new byte[length];
            Marshal.Copy(text, bytes, 0, length);
            return Encoding.UTF8.GetString(bytes);
        }
    }
}
