// Three guards chase a thief, and choose what to do by utility: the highest score wins.
//
//     mcs Guards.cs && mmos feed -- mono Guards.exe
//
// The class Feed needs no package, so you can copy it into a Unity or .NET project.

using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;

public static class Feed
{
    // In Unity, point this at a file with AutoFlush on, and run: mmos feed --follow FILE
    public static System.IO.TextWriter Output = Console.Out;

    // Sends an anonymous object, such as new { tick = 7, id = "orc", x = 1.5 }, as one line.
    public static void Send(object line) => Output.WriteLine(Json(line));

    // Ends the tick, and blocks until mmos asks for the next. Returns false once mmos has gone.
    // `obey` gets each command that the hello lists. It returns null, or its reason to refuse.
    public static bool Wait(Func<Dictionary<string, object>, string> obey = null)
    {
        for (string error = null; ;)
        {
            Send(new { type = "wait", error });
            var line = Console.ReadLine();
            if (line == null || !line.StartsWith("{")) return line != null;
            var tokens = Regex.Matches(line, @"""(\\.|[^""\\])*""|[][{}]|[^][{},:\s]+").Cast<Match>();
            error = obey((Dictionary<string, object>)Read(new Queue<string>(tokens.Select(t => t.Value))));
        }
    }

    // Reads JSON as dictionaries, lists, strings, doubles, bools and nulls.
    static object Read(Queue<string> tokens)
    {
        var token = tokens.Dequeue();
        if (token[0] == '"') return Regex.Unescape(token.Substring(1, token.Length - 2));
        if (token == "null") return null;
        if (token == "true" || token == "false") return token == "true";
        if (token != "[" && token != "{") return double.Parse(token, CultureInfo.InvariantCulture);
        var items = new List<object>();
        while (tokens.Peek() != "]" && tokens.Peek() != "}") items.Add(Read(tokens));
        if (tokens.Dequeue() == "]") return items;
        return Enumerable.Range(0, items.Count / 2).ToDictionary(i => (string)items[2 * i], i => items[2 * i + 1]);
    }

    // `owners` are the objects that the value is inside. One that comes round again is only named.
    static string Json(object value, params object[] owners)
    {
        if (value == null) return "null";
        if (value is bool) return (bool)value ? "true" : "false";
        var type = value.GetType();
        if (value is decimal || (type.IsPrimitive && !(value is char)))
            return char.IsDigit(Text(value).Last()) ? Text(value) : "null"; // JSON has no NaN
        if (IsText(value) || owners.Any(owner => ReferenceEquals(owner, value)))
            return Quoted(Text(value));

        var inside = owners.Concat(new[] { value }).ToArray();
        if (value is IEnumerable && !(value is IDictionary))
        {
            var items = ((IEnumerable)value).Cast<object>().Select(item => Json(item, inside));
            return "[" + string.Join(",", items) + "]";
        }
        var members = value as IDictionary ?? Members(value);
        var pairs = members.Keys.Cast<object>()
            .Select(key => Quoted(Text(key)) + ":" + Json(members[key], inside));
        return "{" + string.Join(",", pairs) + "}";
    }

    // Strings, enums, delegates, and System's own simple types, such as Guid and DateTime.
    static bool IsText(object value) => value is Enum || value is Delegate
        || (value.GetType().Namespace == "System" && !value.GetType().IsGenericType && !(value is Array));

    // With the user's own culture, 1.5 could be written as 1,5.
    static string Text(object value) => value is DateTime ? ((DateTime)value).ToString("o")
        : value is double ? ((double)value).ToString("R", CultureInfo.InvariantCulture)
        : Convert.ToString(value, CultureInfo.InvariantCulture);

    // The public fields and properties, but not what a struct only works out from them:
    // a Vector3 has a magnitude, and a normalized Vector3 that has another, without end.
    static IDictionary Members(object value)
    {
        const BindingFlags Public = BindingFlags.Public | BindingFlags.Instance;
        var type = value.GetType();
        var members = new Dictionary<string, object>();
        foreach (var field in type.GetFields(Public)) members[field.Name] = field.GetValue(value);
        var hasFields = members.Count > 0;
        foreach (var property in type.GetProperties(Public))
        {
            var isDerived = property.PropertyType == type || (hasFields && !property.CanWrite);
            if (type.IsValueType && isDerived) continue;
            if (property.GetGetMethod() != null && property.GetIndexParameters().Length == 0)
                members[property.Name] = property.GetValue(value);
        }
        return members;
    }

    static string Quoted(string text) => "\"" + string.Concat(text.Select(
        c => c < ' ' || c > '~' || c == '"' || c == '\\' ? $"\\u{(int)c:x4}" : c.ToString())) + "\"";
}

public class Guard
{
    public string Name, Action;
    public double X, Y, Stamina = 5, Distance;

    public double Score(string action)
    {
        if (action == "chase") return Stamina > 0 ? Math.Max(0, 1 - Distance / 25) : 0;
        if (action == "rest") return (Action == "rest" && Stamina < 5 ? 1 : 0.5) - Stamina / 10;
        return 0.3;
    }

    public void Act(double thiefX, double thiefY)
    {
        Distance = Math.Sqrt(Math.Pow(thiefX - X, 2) + Math.Pow(thiefY - Y, 2));
        var trace = new[] { "chase", "rest", "watch" }
            .Select(action => new { branch = action, score = Score(action) }).ToArray();
        Action = trace.OrderByDescending(row => row.score).First().branch;
        if (Action == "chase" && Distance > 1)
        {
            X += 0.4 * (thiefX - X) / Distance;
            Y += 0.4 * (thiefY - Y) / Distance;
        }
        Stamina = Math.Max(0, Math.Min(5, Stamina + (Action == "chase" ? -0.1 : 0.1)));

        var target = Action == "chase" ? "thief" : null;
        var gauges = new { stamina = new { value = Stamina, max = 5, phase = Action } };
        Feed.Send(new { id = Name, kind = "guard", x = X, y = Y, target, gauges });
        Feed.Send(new { type = "decision", id = Name, intent = Action, target, trace });
    }
}

public class Game
{
    public int Tick;
    public Guard[] Guards =
    {
        new Guard { Name = "Ada", X = 0.5, Y = 0.5 },
        new Guard { Name = "Bo", X = 14, Y = -8 },
        new Guard { Name = "Cy", X = -12, Y = 6 },
    };

    public void Update()
    {
        double x = 18 * Math.Cos(Tick / 40.0), y = 10 * Math.Sin(Tick / 25.0);
        Feed.Send(new { tick = Tick++, id = "thief", kind = "thief", x, y });
        foreach (var guard in Guards) guard.Act(x, y);
    }

    // Carries out `:set x 3` or `:set y -2` on a guard.
    string Obey(Dictionary<string, object> command)
    {
        var guard = Guards.FirstOrDefault(each => each.Name.Equals(command["id"]));
        var field = (string)command["field"];
        if (guard == null || (field != "x" && field != "y") || !(command["value"] is double))
            return "only a guard's x and y can be set, to numbers";
        if (field == "x") guard.X = (double)command["value"]; else guard.Y = (double)command["value"];
        Feed.Send(new { id = guard.Name, x = guard.X, y = guard.Y });
        return null;
    }

    static void Main()
    {
        var kinds = new { guard = new { glyph = "G", color = "cyan" }, thief = new { glyph = "t", color = "orange" } };
        var commands = new { set = "Move a guard, by its x or y" };
        Feed.Send(new { type = "hello", name = "Guards", tick_seconds = 0.1, y_up = true, kinds, repeatable = true, commands });
        var game = new Game();
        do game.Update(); while (Feed.Wait(game.Obey));
    }
}
