#nullable enable
using Pawl.Interop;

namespace Pawl
{
    /// <summary>
    /// A joint to create. What is left null takes its type's default, and the world refuses a field that the type
    /// lacks. Pulleys and ratchets need <see cref="Batch.AddJson"/>.
    /// </summary>
    public struct JointDefinition
    {
        /// <summary>Its kind.</summary>
        public JointType Type { get; set; }

        /// <summary>Unique among joints, in up to 64 bytes.</summary>
        public string? Name { get; set; }

        /// <summary>What it is to the game, in up to 64 bytes.</summary>
        public string? Tag { get; set; }

        /// <summary>None takes the next one.</summary>
        public Id Id { get; set; }

        /// <summary>The default is whoever sends the command.</summary>
        public uint? Owner { get; set; }

        /// <summary>With neither this nor its name, it is the fixed world.</summary>
        public Id BodyA { get; set; }

        /// <summary>The second body.</summary>
        public Id BodyB { get; set; }

        /// <summary>In place of the first body's id.</summary>
        public string? BodyAName { get; set; }

        /// <summary>In place of the second body's id.</summary>
        public string? BodyBName { get; set; }

        /// <summary>One point in the world, in place of the next two.</summary>
        public Point? Anchor { get; set; }

        /// <summary>In the first body's frame.</summary>
        public Point AnchorA { get; set; }

        /// <summary>In the second body's frame.</summary>
        public Point AnchorB { get; set; }

        /// <summary>Of a mouse joint.</summary>
        public Point Target { get; set; }

        /// <summary>Of a distance joint. The default is as created.</summary>
        public double? Length { get; set; }

        /// <summary>The default is as created.</summary>
        public double? ReferenceAngle { get; set; }

        /// <summary>Of a gear.</summary>
        public double? Ratio { get; set; }

        /// <summary>Of a prismatic or wheel joint.</summary>
        public Vec2? Axis { get; set; }

        /// <summary>Whether its two bodies collide.</summary>
        public bool? ConnectedCollision { get; set; }

        /// <summary>Assemblies stop at it, as at a seat or a tow rope.</summary>
        public bool? Attachment { get; set; }

        /// <summary>Whether its limits apply.</summary>
        public bool? EnableLimit { get; set; }

        /// <summary>The lower limit.</summary>
        public float? Lower { get; set; }

        /// <summary>The upper limit.</summary>
        public float? Upper { get; set; }

        /// <summary>The lower limit of a distance joint.</summary>
        public float? MinLength { get; set; }

        /// <summary>The upper limit of a distance joint.</summary>
        public float? MaxLength { get; set; }

        /// <summary>Whether its motor runs.</summary>
        public bool? EnableMotor { get; set; }

        /// <summary>The speed that the motor aims for.</summary>
        public float? MotorSpeed { get; set; }

        /// <summary>The motor's greatest force or torque.</summary>
        public float? MaxMotorEffort { get; set; }

        /// <summary>Whether its spring acts.</summary>
        public bool? EnableSpring { get; set; }

        /// <summary>The spring's frequency.</summary>
        public float? SpringHertz { get; set; }

        /// <summary>The spring's damping.</summary>
        public float? SpringDampingRatio { get; set; }

        /// <summary>Where the spring rests.</summary>
        public float? SpringOffset { get; set; }

        /// <summary>Of a motor or mouse joint.</summary>
        public float? MaxForce { get; set; }

        /// <summary>Of a motor joint.</summary>
        public float? MaxTorque { get; set; }

        /// <summary>The force that breaks it. The default is none.</summary>
        public float? BreakForce { get; set; }

        /// <summary>The torque that breaks it. The default is none.</summary>
        public float? BreakTorque { get; set; }

        /// <summary>Softens a weld's hold on position.</summary>
        public float? LinearSpringHertz { get; set; }

        /// <summary>The damping of that.</summary>
        public float? LinearSpringDampingRatio { get; set; }

        /// <summary>Softens a weld's hold on angle.</summary>
        public float? AngularSpringHertz { get; set; }

        /// <summary>The damping of that.</summary>
        public float? AngularSpringDampingRatio { get; set; }

        internal readonly unsafe NativeJointDef ToNative(Arguments arguments)
        {
            NativeJointDef joint;
            Native.Check(Native.pawl_default_joint_def((int)Type, &joint, Native.Size<NativeJointDef>()));
            joint.Name = arguments.Text(Name);
            joint.Tag = arguments.Text(Tag);
            joint.BodyAName = arguments.Text(BodyAName);
            joint.BodyBName = arguments.Text(BodyBName);
            joint.Id = Id;
            joint.BodyA = BodyA;
            joint.BodyB = BodyB;
            joint.AnchorA = AnchorA;
            joint.AnchorB = AnchorB;
            joint.Target = Target;
            joint.HasAnchor = Native.Bool(Anchor.HasValue);
            joint.HasLength = Native.Bool(Length.HasValue);
            joint.HasReferenceAngle = Native.Bool(ReferenceAngle.HasValue);
            if (ConnectedCollision is bool collides) joint.ConnectedCollision = Native.Bool(collides);
            if (Attachment is bool attachment) joint.Attachment = Native.Bool(attachment);
            if (EnableLimit is bool limit) joint.EnableLimit = Native.Bool(limit);
            if (EnableMotor is bool motor) joint.EnableMotor = Native.Bool(motor);
            if (EnableSpring is bool spring) joint.EnableSpring = Native.Bool(spring);
            joint.Owner = Owner ?? joint.Owner;
            joint.Anchor = Anchor ?? joint.Anchor;
            joint.Length = Length ?? joint.Length;
            joint.ReferenceAngle = ReferenceAngle ?? joint.ReferenceAngle;
            joint.Ratio = Ratio ?? joint.Ratio;
            joint.Axis = Axis ?? joint.Axis;
            joint.Lower = Lower ?? joint.Lower;
            joint.Upper = Upper ?? joint.Upper;
            joint.MinLength = MinLength ?? joint.MinLength;
            joint.MaxLength = MaxLength ?? joint.MaxLength;
            joint.MotorSpeed = MotorSpeed ?? joint.MotorSpeed;
            joint.MaxMotorEffort = MaxMotorEffort ?? joint.MaxMotorEffort;
            joint.SpringHertz = SpringHertz ?? joint.SpringHertz;
            joint.SpringDampingRatio = SpringDampingRatio ?? joint.SpringDampingRatio;
            joint.SpringOffset = SpringOffset ?? joint.SpringOffset;
            joint.MaxForce = MaxForce ?? joint.MaxForce;
            joint.MaxTorque = MaxTorque ?? joint.MaxTorque;
            joint.BreakForce = BreakForce ?? joint.BreakForce;
            joint.BreakTorque = BreakTorque ?? joint.BreakTorque;
            joint.LinearSpringHertz = LinearSpringHertz ?? joint.LinearSpringHertz;
            joint.LinearSpringDampingRatio = LinearSpringDampingRatio ?? joint.LinearSpringDampingRatio;
            joint.AngularSpringHertz = AngularSpringHertz ?? joint.AngularSpringHertz;
            joint.AngularSpringDampingRatio = AngularSpringDampingRatio ?? joint.AngularSpringDampingRatio;
            return joint;
        }
    }
}
