using System.Reflection;

while (Console.ReadLine()?.Split('\t') is { } words)
{
    var unit = Type.GetType($"{words[0]}.Unit")!;
    if (words.Length == 1)
    {
        var channel = new RabbitMQ.Client.IModel();
        unit.GetMethod("Write")!.Invoke(null, [channel]);
        Console.WriteLine(string.Join('\t', channel.Sent));
        continue;
    }
    try
    {
        unit.GetMethod("Read")!.Invoke(null, [words[1]]);
        Console.WriteLine("ok");
    }
    catch (TargetInvocationException refusal)
    {
        Console.WriteLine(refusal.InnerException!.GetType().Name);
    }
}

namespace RabbitMQ.Client
{
    // Stands in for the broker's client.
    public class IModel
    {
        public List<string> Sent { get; } = [];

        public void BasicPublish(string exchange, string key, string body) => Sent.Add(body);
    }
}
