import { each } from '../../facts/stub-notation.ts';
import { giving, opaque } from './notation.ts';

/** Dependency injection, ASP.NET and Entity Framework, through which an application's own types and extensions pass. */
export const HOSTING = `
interface IServiceProvider { ${giving('T', 'GetService<T> GetRequiredService<T> GetKeyedService<T> GetRequiredKeyedService<T>')}
  IEnumerable<T> GetServices<T>(); ${giving('IServiceScope', 'CreateScope CreateAsyncScope', '')} }
interface IServiceScope : IDisposable { IServiceProvider ServiceProvider; }
interface IServiceCollection : __Unlisted { IServiceProvider BuildServiceProvider(params object[] o);
  ${each('AddSingleton AddScoped AddTransient', (name) => `IServiceCollection ${name}<T>(Func<IServiceProvider, T> f = null); IServiceCollection ${name}<T, U>();`)}
  IServiceCollection Configure<T>(Action<T> f); }
interface ServiceCollection : IServiceCollection {}
interface IOptions<T> { T Value; } interface IOptionsSnapshot<T> : IOptions<T> {} interface IOptionsMonitor<T> { T CurrentValue; T Get(string name); }
interface IConfiguration : __Unlisted { string this[string key] { get; } T Get<T>(); T GetValue<T>(params object[] o); ${giving('IConfigurationSection', 'GetSection GetRequiredSection', 'string key')} }
interface IConfigurationSection : IConfiguration {} interface ConfigurationManager : IConfiguration, IConfigurationBuilder {}
interface ILogger<T> : ILogger {}
interface IHost : __Unlisted { IServiceProvider Services; }
interface IHostApplicationBuilder : __Unlisted { IServiceCollection Services; ConfigurationManager Configuration; ILoggingBuilder Logging; IHostEnvironment Environment; }
interface HostApplicationBuilder : IHostApplicationBuilder { IHost Build(); }
interface Host { HostApplicationBuilder CreateApplicationBuilder(params object[] o); }
interface WebApplicationBuilder : IHostApplicationBuilder { WebApplication Build(); }
interface IApplicationBuilder : __Unlisted { IServiceProvider ApplicationServices; IApplicationBuilder UseEndpoints(Action<IEndpointRouteBuilder> f); }
interface IEndpointRouteBuilder : __Unlisted { RouteGroupBuilder MapGroup(object prefix); IEndpointRouteBuilder NewVersionedApi(string name = null);
  ${giving('RouteHandlerBuilder', 'MapGet MapPost MapPut MapPatch MapDelete', 'string pattern, object handler')} }
interface RouteHandlerBuilder : IEndpointConventionBuilder {}
interface RouteGroupBuilder : IEndpointRouteBuilder, IEndpointConventionBuilder { ${giving('RouteGroupBuilder', 'WithTags RequireAuthorization')} }
interface WebApplication : IHost, IApplicationBuilder, IEndpointRouteBuilder { IConfiguration Configuration;
  ${giving('WebApplicationBuilder', 'CreateBuilder CreateSlimBuilder')} WebApplication Create(params object[] o); }
interface HttpContext : __Unlisted { HttpRequest Request; HttpResponse Response; ClaimsPrincipal User; IServiceProvider RequestServices; }
interface ControllerBase : __Unlisted { IUrlHelper Url; HttpContext HttpContext; HttpRequest Request; HttpResponse Response; ClaimsPrincipal User; }
interface Controller : ControllerBase {}
interface DbSet<T> : IQueryable<T>, __Unlisted { T Find(params object[] o); ValueTask<T> FindAsync(params object[] o); }
${opaque('IHostEnvironment IUrlHelper ILogger ILoggingBuilder IConfigurationBuilder IEndpointConventionBuilder HttpRequest HttpResponse ClaimsPrincipal')}
`;
