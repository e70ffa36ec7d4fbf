// Prints the binding's structs and enums as the runtime lays them out, for comparing with C's.
using System;
using System.Reflection;
using System.Runtime.InteropServices;

static class Layouts
{
    static void Main()
    {
        foreach (Type type in Assembly.GetExecutingAssembly().GetTypes())
        {
            if (type.IsEnum)
                PrintEnum(type);
            else if (type.IsValueType)
                PrintStruct(type);
        }
    }

    static void PrintEnum(Type type)
    {
        foreach (object value in Enum.GetValues(type))
            Console.WriteLine($"value {type.Name} {value} {(uint)value}");
    }

    static void PrintStruct(Type type)
    {
        Console.WriteLine($"size {type.Name} - {Marshal.SizeOf(type)}");
        foreach (FieldInfo field in type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic))
            Console.WriteLine($"offset {type.Name} {field.Name} {Marshal.OffsetOf(type, field.Name)}");
    }
}
