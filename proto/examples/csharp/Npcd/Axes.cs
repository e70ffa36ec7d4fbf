using System;

namespace Npcd
{
    /// <summary>
    /// How an engine's coordinates differ from npcd's, which are right-handed with Y up, and have a yaw in radians of 0
    /// facing +Z and a quarter turn facing +X.
    /// </summary>
    public sealed class Axes
    {
        const double Turn = 2 * Math.PI;

        /// <summary>No change. This also suits a Godot model that faces +Z, as glTF's do.</summary>
        public static readonly Axes Unchanged = new Axes(mirrorsX: false, yawOfPlusZ: 0, wholeTurn: Turn);

        /// <summary>Left-handed. X is negated, as Unity does on importing a level. Yaw is eulerAngles.y.</summary>
        public static readonly Axes Unity = new Axes(mirrorsX: true, yawOfPlusZ: 0, wholeTurn: 360);

        /// <summary>Places are the same. Yaw is the Rotation.Y of a node whose forward is -Z.</summary>
        public static readonly Axes Godot = new Axes(mirrorsX: false, yawOfPlusZ: Math.PI, wholeTurn: Turn);

        readonly float signOfX;
        readonly double yawOfPlusZ;
        readonly double wholeTurn;

        Axes(bool mirrorsX, double yawOfPlusZ, double wholeTurn)
        {
            signOfX = mirrorsX ? -1 : 1;
            this.yawOfPlusZ = yawOfPlusZ;
            this.wholeTurn = wholeTurn;
        }

        /// <summary>A place or a direction, in either direction: a mirror undoes itself.</summary>
        public Vec3 Convert(Vec3 vector) => new Vec3(signOfX * vector.X, vector.Y, vector.Z);

        /// <summary>From 0 to a whole turn.</summary>
        public float YawToEngine(float yaw)
        {
            double turns = signOfX * yaw / Turn + yawOfPlusZ / wholeTurn;
            return (float)((turns - Math.Floor(turns)) * wholeTurn);
        }

        public float YawFromEngine(float yaw) => (float)(signOfX * (yaw - yawOfPlusZ) / wholeTurn * Turn);
    }
}
