<?xml version="1.0" encoding="UTF-8"?>
<tweets>
	<tweet>
		<tweetid>200000000000000001</tweetid>
		<user>1001</user>
		<content>Ganamos!!! Enormes las chicas 💪</content>
		<date>Tue Aug 23 12:01:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>P</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000002</tweetid>
		<user>1002</user>
		<content>@leo_ejemplo mil gracias, eres un sol</content>
		<date>Tue Aug 23 12:02:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>P</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000003</tweetid>
		<user>1003</user>
		<content>Me han dejado tirada otra vez, ya ni me sorprende</content>
		<date>Tue Aug 23 12:03:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>N</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000004</tweetid>
		<user>1004</user>
		<content>35€ por un arroz pasado, no vuelvo</content>
		<date>Tue Aug 23 12:04:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>N</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000005</tweetid>
		<user>1005</user>
		<content>Cambio cromos, tengo repetido el 114</content>
		<date>Tue Aug 23 12:05:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>NONE</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000006</tweetid>
		<user>1006</user>
		<content>Nervios de los buenos y de los malos a partes iguales</content>
		<date>Tue Aug 23 12:06:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>NEU</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000007</tweetid>
		<user>1007</user>
		<content>Todo salió genial en la operación, gracias por los ánimos</content>
		<date>Tue Aug 23 12:07:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>P</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000008</tweetid>
		<user>1008</user>
		<content>Nuevo vídeo en el canal https://example.com/v/12</content>
		<date>Tue Aug 23 12:08:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>NONE</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000009</tweetid>
		<user>1009</user>
		<content>Qué maravilla de fin de semana, repetiría mil veces 😊</content>
		<date>Tue Aug 23 12:09:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>P</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000010</tweetid>
		<user>1010</user>
		<content>Me duele la muela y no hay cita hasta el 21/09</content>
		<date>Tue Aug 23 12:10:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>N</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000011</tweetid>
		<user>1011</user>
		<content>La aplicación va peor con cada actualización #Desastre</content>
		<date>Tue Aug 23 12:11:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>N</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000012</tweetid>
		<user>1012</user>
		<content>@rober_ejemplo el de la izquierda es mi primo</content>
		<date>Tue Aug 23 12:12:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>NONE</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000013</tweetid>
		<user>1013</user>
		<content>La calle Olmo estará cortada de 8 a 14h</content>
		<date>Tue Aug 23 12:13:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>NONE</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000014</tweetid>
		<user>1014</user>
		<content>Multa de 200€ para empezar el mes, maldita sea</content>
		<date>Tue Aug 23 12:14:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>N</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000015</tweetid>
		<user>1015</user>
		<content>No puedo dormir y me siento muy solo</content>
		<date>Tue Aug 23 12:15:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>N</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000016</tweetid>
		<user>1016</user>
		<content>No sé si reír o llorar con este corte de pelo</content>
		<date>Tue Aug 23 12:16:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>NEU</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000017</tweetid>
		<user>1017</user>
		<content>Suspendida por dos décimas, qué rabiaaaa</content>
		<date>Tue Aug 23 12:17:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>N</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000018</tweetid>
		<user>1018</user>
		<content>Siesta, piscina y helado. Planazo</content>
		<date>Tue Aug 23 12:18:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>P</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000019</tweetid>
		<user>1019</user>
		<content>Qué día más horrible, todo me sale del revés</content>
		<date>Tue Aug 23 12:19:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>N</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000020</tweetid>
		<user>1020</user>
		<content>El hotel ni bien ni mal, cumple</content>
		<date>Tue Aug 23 12:20:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>NEU</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000021</tweetid>
		<user>1021</user>
		<content>Qué ganitas de veros a todos esta noche</content>
		<date>Tue Aug 23 12:21:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>P</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000022</tweetid>
		<user>1022</user>
		<content>La comida rica, el servicio flojo</content>
		<date>Tue Aug 23 12:22:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>NEU</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000023</tweetid>
		<user>1023</user>
		<content>Fiebre, tos y la nevera vacía 🤒</content>
		<date>Tue Aug 23 12:23:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>N</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000024</tweetid>
		<user>1024</user>
		<content>Mi sobrina ha dicho mi nombre por primera vez 😍</content>
		<date>Tue Aug 23 12:24:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>P</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000025</tweetid>
		<user>1025</user>
		<content>Se me ha roto la pantalla a la semana de comprarlo 😭</content>
		<date>Tue Aug 23 12:25:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>N</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000026</tweetid>
		<user>1026</user>
		<content>Vuelos a 19 euros, el mejor chollo de mi vida ✈️</content>
		<date>Tue Aug 23 12:26:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>P</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000027</tweetid>
		<user>1027</user>
		<content>Perdí el vuelo, pero al menos he conocido gente maja</content>
		<date>Tue Aug 23 12:27:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>NEU</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000028</tweetid>
		<user>1028</user>
		<content>Vaya decepción de libro, con las ganas que le tenía</content>
		<date>Tue Aug 23 12:28:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>N</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000029</tweetid>
		<user>1029</user>
		<content>Hoy me han subido el sueldo y encima hace sol</content>
		<date>Tue Aug 23 12:29:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>P</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000030</tweetid>
		<user>1030</user>
		<content>@ana_ejemplo ¿a qué hora abre la secretaría?</content>
		<date>Tue Aug 23 12:30:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>NONE</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000031</tweetid>
		<user>1031</user>
		<content>Estoy en el bus, llego en diez minutos</content>
		<date>Tue Aug 23 12:31:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>NONE</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000032</tweetid>
		<user>1032</user>
		<content>@pau_ejemplo te lo mando por privado</content>
		<date>Tue Aug 23 12:32:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>NONE</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000033</tweetid>
		<user>1033</user>
		<content>Empate. Podía ser mejor y podía ser peor</content>
		<date>Tue Aug 23 12:33:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>NEU</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000034</tweetid>
		<user>1034</user>
		<content>¿Vosotros desayunáis antes o después de la ducha?</content>
		<date>Tue Aug 23 12:34:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>NONE</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000035</tweetid>
		<user>1035</user>
		<content>Esta ciudad cada vez está más sucia</content>
		<date>Tue Aug 23 12:35:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>N</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000036</tweetid>
		<user>1036</user>
		<content>Hoy me veo guapísimo, lo siento</content>
		<date>Tue Aug 23 12:36:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>P</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000037</tweetid>
		<user>1037</user>
		<content>Buena cámara, mala batería. No sé si quedármelo</content>
		<date>Tue Aug 23 12:37:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>NEU</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000038</tweetid>
		<user>1038</user>
		<content>Aprobadaaaaa, ya tengo carnet #PorFin</content>
		<date>Tue Aug 23 12:38:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>P</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000039</tweetid>
		<user>1039</user>
		<content>Este disco es una joya de principio a fin</content>
		<date>Tue Aug 23 12:39:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>P</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000040</tweetid>
		<user>1040</user>
		<content>Qué aburrimiento de clase por favooor</content>
		<date>Tue Aug 23 12:40:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>N</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000041</tweetid>
		<user>1041</user>
		<content>Contenta por el trabajo nuevo, triste por dejar a mi gente</content>
		<date>Tue Aug 23 12:41:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>NEU</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000042</tweetid>
		<user>1042</user>
		<content>Voy por el capítulo seis</content>
		<date>Tue Aug 23 12:42:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>NONE</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000043</tweetid>
		<user>1043</user>
		<content>Qué bien sienta que te digan algo bonito sin venir a cuento</content>
		<date>Tue Aug 23 12:43:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>P</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000044</tweetid>
		<user>1044</user>
		<content>La peli es lenta pero el final compensa un poco</content>
		<date>Tue Aug 23 12:44:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>NEU</value></polarity>
		</sentiment>
	</tweet>
</tweets>
